/** Where the debugger is taking one thread: to the end of a step, or to a place in the code. */
import { UsageError } from "../../runtime/errors.ts";
import { ownSource } from "../machine/faults.ts";
import { indexOf } from "../machine/geometry.ts";
import { firstLane, WARP_SIZE } from "../machine/lanes.ts";
import type { Grid, Op, Warp } from "../machine/state.ts";
import { type CodeLocation, isAt, lanesMatching, type ThreadFilter } from "./breakpoints.ts";
import { lineWithCode } from "./placement.ts";
import { scopesAt } from "./scope.ts";
import { blockStateOf } from "./stop.ts";
import { symbolsOf } from "./symbols.ts";
import { pathOf, type Thread } from "./thread.ts";

/** `line` enters calls and `over` does not; without line information both go by instructions. `out` ends the call. */
export type StepUnit = "instruction" | "line" | "over" | "out";

export interface Goal {
  readonly passesBreakpoints: boolean;
  /** Asked before each instruction of any warp: the lane that stops there, if one does. */
  laneToStop(warp: Warp, op: Op, active: number, enabled: number): number | undefined;
}

/** A thread's goal. If the thread exits first, the next instruction of any other stops. */
export function threadGoal(own: Warp, lane: number, isOver: (op: Op) => boolean): Goal {
  const block = own.block.index;
  return {
    passesBreakpoints: false,
    laneToStop(warp, op, active) {
      if (own.block.index !== block || !((own.alive >> lane) & 1)) return firstLane(active);
      return warp === own && (active >> lane) & 1 && isOver(op) ? lane : undefined;
    },
  };
}

/** `isOffered` says that the launch has stopped just before the thread's own next instruction. */
export function stepGoal(unit: StepUnit, warp: Warp, { lane, place }: Thread, isOffered: boolean): Goal {
  const { module } = warp.grid.executable.linked;
  const inlinedDepthOf = ({ owner, pc }: Op): number => scopesAt(symbolsOf(module, owner), pc).length;
  const path = pathOf(warp, lane);
  const startDepth = path?.frame.depth ?? 0;
  const startInlined = path && place ? inlinedDepthOf(path.frame.routine.ops[place.pc]) : 0;
  const start = place?.source;
  const isElsewhere = (op: Op): boolean => {
    const source = ownSource(op.statement.source);
    return !start || (source !== undefined && (source.line !== start.line || source.file !== start.file));
  };
  let isPending = !path?.wait && !isOffered;
  return threadGoal(warp, lane, (op) => {
    if (isPending) {
      isPending = false;
      return false;
    }
    const { depth } = warp.path.frame;
    if (unit === "instruction" || depth < startDepth) return true;
    if (unit === "line") return isElsewhere(op);
    if (depth > startDepth) return false;
    const inlined = inlinedDepthOf(op);
    return unit === "out" ? inlined < startInlined : inlined <= startInlined && isElsewhere(op);
  });
}

/** One thread. A missing `y` or `z` is 0, and without `launch` it is the present launch, or else the next. */
export interface ThreadTarget {
  readonly block: readonly number[];
  readonly thread: readonly number[];
  readonly launch?: number;
}

export function checkTarget(grid: Grid, target: ThreadTarget): void {
  if ((target.launch ?? grid.launch.serial) > grid.launch.serial) return;
  const block = indexOf("block", target.block, grid.launch.grid);
  const thread = indexOf("thread", target.thread, grid.launch.block);
  const warp = grid.resident.find(({ index }) => index === block)?.warps[Math.floor(thread / WARP_SIZE)];
  const hasExited = warp ? !pathOf(warp, thread % WARP_SIZE) : blockStateOf(grid, block) === "finished";
  if (hasExited || (target.launch ?? grid.launch.serial) < grid.launch.serial)
    throw new UsageError("that thread has finished; to see it, call runTo before the launch runs again");
}

const exits = ({ statement, owner }: Op): boolean =>
  statement.kind === "instruction" && (statement.opcode === "exit" || (statement.opcode === "ret" && owner.isKernel));

/** Stops the thread at `at`, or else just before it exits. */
export function targetGoal({ block, thread, launch }: ThreadTarget, at: CodeLocation | undefined): Goal {
  const whole = ([x = 0, y = 0, z = 0]: readonly number[]): number[] => [x, y, z];
  const filter: ThreadFilter = { block: whole(block), thread: whole(thread), launch };
  let placed: { readonly code: CodeLocation | undefined } | undefined;
  return {
    passesBreakpoints: true,
    laneToStop(warp, op, active, enabled) {
      const mask = lanesMatching(warp, active, filter);
      if (mask === 0) return undefined;
      placed ??= { code: at && "line" in at ? lineWithCode(warp.grid.executable.linked, at) : at };
      const isThere = !at || (placed.code !== undefined && isAt(placed.code, op));
      return isThere || (exits(op) && mask & enabled) ? firstLane(mask) : undefined;
    },
  };
}
