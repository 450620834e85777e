import { reachFrom } from "../../ptx/reach.ts";
import { UsageError } from "../../runtime/errors.ts";
import { placeOf } from "../machine/faults.ts";
import { indexOf } from "../machine/geometry.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { Grid, Op, Warp } from "../machine/state.ts";
import type { Place, Report } from "../reports.ts";
import { type LaunchInfo, launchInfoOf } from "../tracing/tracing.ts";
import type { AssignmentLog } from "./assignments.ts";
import { type Breakpoint, isCalled } from "./breakpoints.ts";
import { FunctionCode } from "./code.ts";
import { parseExpression } from "./expression.ts";
import type { SourceValue } from "./source-value.ts";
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
  readonly conditionError?: string;
  readonly report?: Report;
}

export type BlockState = "pending" | "running" | "finished";

/** Under the debugger, blocks start in order. */
export function blockStateOf({ resident, blocksDone }: Grid, block: number): BlockState {
  if (resident.some(({ index }) => index === block)) return "running";
  return block < blocksDone + resident.length ? "finished" : "pending";
}

/** A launch at rest. */
export class Stop {
  readonly reason: StopReason;
  readonly breakpoint: Breakpoint | undefined;
  /** Why the breakpoint's condition could not be evaluated, if that is why it stopped. */
  readonly conditionError: string | undefined;
  readonly report: Report | undefined;
  readonly launch: LaunchInfo;
  /** Counts the context's launches, from 1. */
  readonly launchNumber: number;
  /** The instruction about to run; for a watchpoint, a report or a fault, the one that caused it. */
  readonly place: Place;
  /** The thread that stopped. */
  readonly thread: Thread;
  /** The lanes of its warp that are there with it, a bit each. */
  readonly active: number;
  readonly #cause: Cause;
  readonly #log: AssignmentLog;

  /** @internal */
  constructor(cause: Cause, log: AssignmentLog) {
    const { warp } = cause;
    this.#cause = cause;
    this.#log = log;
    this.conditionError = cause.conditionError;
    this.launchNumber = warp.grid.launch.serial;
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
    return new Thread(warp, lane, this.#log, isFaulting ? op : undefined);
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
  threadAt(coordinates: readonly number[]): Thread {
    const index = indexOf("thread", coordinates, this.launch.block);
    return this.lanes(Math.floor(index / WARP_SIZE))[index % WARP_SIZE];
  }

  blockState(coordinates: readonly number[]): BlockState {
    return blockStateOf(this.#cause.warp.grid, indexOf("block", coordinates, this.launch.grid));
  }

  /**
   * The value of a C expression in each lane of a thread's warp, read in one of that thread's source frames. A lane has
   * none if it has exited, or is where the expression's names mean something else.
   */
  evaluateLanes(expression: string, thread: Thread = this.thread, frameIndex = 0): (SourceValue | undefined)[] {
    const { names } = parseExpression(expression);
    const frames = thread.sourceFrames();
    const frame = frames[frameIndex];
    if (!frame) throw new UsageError(frames.length ? `there is no frame ${frameIndex}` : "the thread has exited");
    frame.evaluate(expression);
    return this.lanes(thread.warp).map((lane) => {
      const own = lane.sourceFrames().reverse()[frames.length - 1 - frameIndex];
      return own?.agreesWith(frame, names) ? own.evaluate(expression) : undefined;
    });
  }

  /** @internal Whether the kernel's module has a body for it, be it one that only another kernel reaches. */
  defines(name: string): boolean {
    const { functions } = this.#cause.warp.grid.executable.linked.module;
    return [...functions.values()].some((each) => each.body && isCalled(each, name));
  }

  /** The code of a function that the kernel reaches, by its name in the PTX or the source. The default is the one that stopped. */
  code(name: string = this.place.function): FunctionCode {
    const { executable } = this.#cause.warp.grid;
    const defined = [...reachFrom(executable.linked.module, executable.linked.entry).functions].filter(
      ({ body }) => body,
    );
    const exact = defined.filter((each) => each.name === name);
    const matches = exact.length > 0 ? exact : defined.filter((each) => isCalled(each, name));
    if (matches.length === 0) throw new UsageError(`${this.launch.kernel} reaches no function ${name} that has a body`);
    if (matches.length > 1) throw new UsageError(`${name} may mean ${matches.map((each) => each.name).join(" or ")}`);
    return new FunctionCode(executable, executable.routineOf(matches[0]));
  }
}
