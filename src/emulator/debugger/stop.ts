import { reachFrom } from "../../ptx/reach.ts";
import { UsageError } from "../../runtime/errors.ts";
import { placeOf } from "../machine/faults.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { Op, Warp } from "../machine/state.ts";
import type { Place, Report } from "../reports.ts";
import { type LaunchInfo, launchInfoOf } from "../tracing/tracing.ts";
import type { Breakpoint } from "./breakpoints.ts";
import { FunctionCode } from "./code.ts";
import { Thread } from "./thread.ts";

/** A `fault` ends the launch when it resumes; after a checker's `report` it goes on. */
export type StopReason = "entry" | "breakpoint" | "watchpoint" | "step" | "pause" | "report" | "fault";

export interface Cause {
  readonly reason: StopReason;
  readonly warp: Warp;
  readonly lane: number;
  readonly op: Op;
  readonly active: number;
  readonly breakpoint?: Breakpoint;
  readonly report?: Report;
}

/** A launch at rest. */
export class Stop {
  readonly reason: StopReason;
  readonly breakpoint: Breakpoint | undefined;
  readonly report: Report | undefined;
  readonly launch: LaunchInfo;
  /** The instruction about to run; for a watchpoint, a report or a fault, the one that caused it. */
  readonly place: Place;
  /** The thread that stopped. */
  readonly thread: Thread;
  /** The lanes of its warp that are there with it, a bit each. */
  readonly active: number;
  readonly #cause: Cause;

  /** @internal */
  constructor(cause: Cause) {
    const { warp } = cause;
    this.#cause = cause;
    this.reason = cause.reason;
    this.breakpoint = cause.breakpoint;
    this.report = cause.report;
    this.launch = launchInfoOf(warp.grid);
    this.place = cause.report?.place ?? placeOf(warp.grid.executable, cause.op);
    this.active = cause.active >>> 0;
    this.thread = this.#threadOf(warp, cause.lane);
  }

  #threadOf(warp: Warp, lane: number): Thread {
    const { reason, active, op } = this.#cause;
    const isFaulting = reason === "fault" && warp === this.#cause.warp && (active >> lane) & 1;
    return new Thread(warp, lane, isFaulting ? op : undefined);
  }

  /** The threads of a warp of the stopped block, by lane. The default is the warp that stopped. */
  lanes(warpIndex: number = this.thread.warp): Thread[] {
    const { block, grid } = this.#cause.warp;
    const warp = block.warps[warpIndex];
    if (!warp) throw new UsageError(`there is no warp ${warpIndex}: the block has ${block.warps.length}`);
    const length = Math.min(WARP_SIZE, grid.blockThreads - warpIndex * WARP_SIZE);
    return Array.from({ length }, (_, lane) => this.#threadOf(warp, lane));
  }

  /** Another thread of the stopped block. */
  threadAt([x, y = 0, z = 0]: readonly number[]): Thread {
    const size = this.launch.block;
    if (![x, y, z].every((index, axis) => Number.isInteger(index) && index >= 0 && index < size[axis])) {
      throw new UsageError(`there is no thread (${x}, ${y}, ${z}) in a block of ${size.join(" x ")}`);
    }
    const index = x + size[0] * (y + size[1] * z);
    return this.lanes(Math.floor(index / WARP_SIZE))[index % WARP_SIZE];
  }

  /** The code of a function of the kernel's module. The default is the one that stopped. */
  code(name: string = this.place.function): FunctionCode {
    const { executable } = this.#cause.warp.grid;
    const reachable = [...reachFrom(executable.linked.module, executable.linked.entry).functions].find(
      (each) => each.name === name,
    );
    if (!reachable?.body) throw new UsageError(`${this.launch.kernel} reaches no function ${name} that has a body`);
    return new FunctionCode(executable, executable.routineOf(reachable));
  }
}
