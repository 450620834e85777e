import type { Dim3, StateSpace } from "../../ptx/types.ts";
import { accessName } from "../machine/addressing.ts";
import { placeOf } from "../machine/faults.ts";
import type { Grid, Observer, Op, Warp } from "../machine/state.ts";
import type { Place } from "../reports.ts";

export interface LaunchInfo {
  readonly kernel: string;
  readonly grid: Dim3;
  readonly block: Dim3;
}

/** One instruction of one warp. */
export interface TraceEvent {
  readonly block: Dim3;
  /** The warp's index within its block. */
  readonly warp: number;
  readonly place: Place;
  readonly callDepth: number;
  /** The lanes that are at the instruction, a bit each. */
  readonly active: number;
  /** Those of them whose guard holds: of a conditional branch, the ones that take it. */
  readonly enabled: number;
  /** Whether the instruction sent the active lanes different ways. False before it has run. */
  readonly diverged: boolean;
  /** What each lane read or wrote. Empty before the instruction has run. */
  readonly accesses: readonly MemoryAccess[];
}

export interface MemoryAccess {
  readonly lane: number;
  readonly kind: "read" | "write" | "atomic";
  /** The space that the address turned out to lie in. */
  readonly space: StateSpace;
  /** The number of a global or constant allocation: the high word of its addresses. */
  readonly allocation: number;
  readonly offset: number;
  readonly size: number;
}

export interface Tracer {
  launchStarted?(launch: LaunchInfo): void;
  beforeInstruction?(event: TraceEvent): void;
  afterInstruction?(event: TraceEvent): void;
  /** Also called when the launch has failed. */
  launchEnded?(launch: LaunchInfo): void;
}

export const launchInfoOf = ({ executable, launch }: Grid): LaunchInfo => ({
  kernel: executable.linked.entry.name,
  grid: launch.grid,
  block: launch.block,
});

/** Whether a branch or an indirect call has left the `active` lanes at different instructions. */
function hasDiverged(warp: Warp, { statement }: Op, active: number): boolean {
  const branches = statement.kind === "call" || (statement.kind === "instruction" && /^br[ax]$/.test(statement.opcode));
  const paths = branches ? warp.paths.filter(({ mask }) => mask & active) : [];
  return paths.some(({ pc, frame }) => pc !== paths[0].pc || frame !== paths[0].frame);
}

/** Feeds the public hooks from the machine's own. */
export function tracing(tracers: readonly Tracer[]): (grid: Grid) => Observer {
  return (grid) => {
    const launch = launchInfoOf(grid);
    let event: TraceEvent;
    let accesses: MemoryAccess[] = [];
    for (const tracer of tracers) tracer.launchStarted?.(launch);
    return {
      beforeOp(warp, op, active, enabled) {
        const place = placeOf(grid.executable, op);
        const callDepth = warp.path.frame.depth;
        event = {
          block: warp.block.id,
          warp: warp.index,
          place,
          callDepth,
          active: active >>> 0,
          enabled: enabled >>> 0,
          diverged: false,
          accesses: [],
        };
        accesses = [];
        for (const tracer of tracers) tracer.beforeInstruction?.(event);
        return false;
      },
      accessed(_warp, lane, { space, id }, offset, size, flags) {
        accesses.push({ lane, kind: accessName(flags), space, allocation: id, offset, size });
      },
      afterOp(warp, op, active) {
        const done = { ...event, diverged: hasDiverged(warp, op, active), accesses };
        for (const tracer of tracers) tracer.afterInstruction?.(done);
      },
      ended() {
        for (const tracer of tracers) tracer.launchEnded?.(launch);
      },
    };
  };
}
