import { DeviceError, UsageError } from "../../runtime/errors.ts";
import { ownSource, type ThreadFault } from "../machine/faults.ts";
import { firstLane } from "../machine/lanes.ts";
import type { Grid, Observer, Op, Warp } from "../machine/state.ts";
import {
  type Breakpoint,
  type CodeLocation,
  checkCodeLocation,
  checkMemoryLocation,
  isAt,
  isTouched,
  lanesMatching,
  type MemoryLocation,
  type ThreadFilter,
} from "./breakpoints.ts";
import { type Cause, Stop } from "./stop.ts";
import { pathOf, type Thread } from "./thread.ts";

export interface DebuggerOptions {
  /** Stop before the first instruction of each launch. */
  readonly stopOnEntry?: boolean;
  /** Stop at faults and at the checkers' reports. The default is true. */
  readonly stopOnFault?: boolean;
  /** Called at each stop. */
  readonly onStop?: (stop: Stop) => void;
}

/** `line` enters calls and `over` does not; without line information both go by instructions. `out` ends the call. */
export type StepUnit = "instruction" | "line" | "over" | "out";

/** The debugger's hold on one launch. */
export interface Attachment extends Observer {
  faulted(fault: ThreadFault, isFatal: boolean): void;
  /** Announces the stop, if there is one, and settles when the launch is to go on or fail. */
  resumed(signals: readonly AbortSignal[]): Promise<void>;
}

interface Hold {
  readonly stop: Stop;
  readonly cause: Cause;
  /** Lets the launch go on, or fails it. */
  release(error?: unknown): void;
}

interface Stepping {
  readonly warp: Warp;
  readonly block: number;
  readonly lane: number;
  isOver(op: Op, depth: number): boolean;
}

/** Stops launches and looks into them. Give it to a context as `emulator.debugger`. */
export class Debugger {
  /** These two start as the options say, and may be changed at any time. */
  stopOnEntry: boolean;
  stopOnFault: boolean;
  readonly #onStop: DebuggerOptions["onStop"];
  #breakpoints: Breakpoint[] = [];
  #breakpointsMade = 0;
  #wantsPause = false;
  #stepping: Stepping | undefined;
  /** The warp that stopped before an instruction, which it must now execute without stopping again. */
  #offeredAgain: Warp | undefined;
  #held: Hold | undefined;
  #waiters: ((stop: Stop | undefined) => void)[] = [];

  constructor({ stopOnEntry = false, stopOnFault = true, onStop }: DebuggerOptions = {}) {
    this.stopOnEntry = stopOnEntry;
    this.stopOnFault = stopOnFault;
    this.#onStop = onStop;
  }

  /** Undefined while nothing is stopped. */
  get stop(): Stop | undefined {
    return this.#held?.stop;
  }

  get breakpoints(): readonly Breakpoint[] {
    return this.#breakpoints;
  }

  /** Stops each warp before it executes the location. Breakpoints last over launches. */
  breakAt(at: CodeLocation, filter: ThreadFilter = {}): Breakpoint {
    checkCodeLocation(at);
    return this.#add(at, filter);
  }

  /** Stops after an instruction has accessed any of the bytes. */
  watch(at: MemoryLocation, filter: ThreadFilter = {}): Breakpoint {
    checkMemoryLocation(at);
    return this.#add(at, filter);
  }

  #add(at: Breakpoint["at"], filter: ThreadFilter): Breakpoint {
    const breakpoint = { id: ++this.#breakpointsMade, at, filter };
    this.#breakpoints = [...this.#breakpoints, breakpoint];
    return breakpoint;
  }

  remove(breakpoint: Breakpoint): void {
    this.#breakpoints = this.#breakpoints.filter((each) => each !== breakpoint);
  }

  /** The present stop, or else the next one; undefined if a launch ends first. */
  stopped(): Promise<Stop | undefined> {
    return this.#held ? Promise.resolve(this.#held.stop) : new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** Stops the running launch, or the next one, wherever it is. */
  pause(): Promise<Stop | undefined> {
    this.#wantsPause = !this.#held;
    return this.stopped();
  }

  /** Lets the stopped launch run to its next stop, or to its end. */
  continue(): Promise<Stop | undefined> {
    this.#hold().release();
    return this.stopped();
  }

  /** Runs until `thread`, by default the one that stopped, has taken a step. Others run as far as it needs them to. */
  step(unit: StepUnit = "instruction", thread: Thread = this.#hold().stop.thread): Promise<Stop | undefined> {
    const { block } = this.#hold().cause.warp;
    const warp = block.warps[thread.warp];
    const path = pathOf(warp, thread.lane);
    const [start, startDepth] = [thread.place, path?.frame.depth ?? 0];
    const isElsewhere = (op: Op): boolean => {
      const source = ownSource(op.statement.source);
      return (
        !start?.source ||
        (source !== undefined && (source.line !== start.source.line || source.file !== start.source.file))
      );
    };
    // A thread other than the one about to run has yet to be offered the instruction that it is at.
    let isPending = !path?.wait && !(path === warp.path && this.#offeredAgain === warp);
    const isOver = (op: Op, depth: number): boolean => {
      if (isPending) {
        isPending = false;
        return false;
      }
      if (unit === "instruction" || depth < startDepth) return true;
      return unit !== "out" && (unit === "line" || depth === startDepth) && isElsewhere(op);
    };
    this.#stepping = { warp, block: block.index, lane: thread.lane, isOver };
    return this.continue();
  }

  /** Moves the stopped thread, and the lanes that are with it, to a PC or label of the same function, and stops there. */
  jump(to: number | string): Promise<Stop | undefined> {
    const { stop, cause } = this.#hold();
    const { warp, lane } = cause;
    const path = pathOf(warp, lane);
    if (!path || path.wait || cause.reason === "fault")
      throw new UsageError("only a thread that is ready to run can jump");
    path.pc = stop.code(path.frame.routine.definition.name).pcOf(to);
    path.cameFrom = -1;
    this.#offeredAgain = undefined;
    this.#stepping = { warp, block: warp.block.index, lane, isOver: () => true };
    return this.continue();
  }

  /** Fails the stopped launch. */
  abandon(): void {
    this.#hold().release(new DeviceError("the launch was abandoned in the debugger"));
  }

  #hold(): Hold {
    if (!this.#held) throw new UsageError("no launch is stopped; await stopped() first");
    return this.#held;
  }

  #causeBefore(warp: Warp, op: Op, active: number, enabled: number, isFirst: boolean): Cause | undefined {
    const at = { warp, op, active, lane: firstLane(active) };
    if (isFirst && this.stopOnEntry) return { ...at, reason: "entry" };
    const stepping = this.#stepping;
    if (stepping) {
      const { lane } = stepping;
      const hasExited = stepping.warp.block.index !== stepping.block || !((stepping.warp.alive >> lane) & 1);
      if (hasExited) return { ...at, reason: "step" };
      const isItsTurn = warp === stepping.warp && (active >> lane) & 1;
      if (isItsTurn && stepping.isOver(op, warp.path.frame.depth)) return { ...at, lane, reason: "step" };
    }
    for (const breakpoint of this.#breakpoints) {
      const lanes =
        !("space" in breakpoint.at) && isAt(breakpoint.at, op) ? lanesMatching(warp, active, breakpoint.filter) : 0;
      if (lanes !== 0) return { ...at, lane: firstLane(lanes), reason: "breakpoint", breakpoint };
    }
    const isBrkpt = op.statement.kind === "instruction" && op.statement.opcode === "brkpt";
    if (isBrkpt && enabled !== 0) return { ...at, lane: firstLane(enabled), reason: "breakpoint" };
    return this.#wantsPause ? { ...at, reason: "pause" } : undefined;
  }

  #announce(stop: Stop | undefined): void {
    this.#wantsPause = false;
    this.#stepping = undefined;
    for (const resolve of this.#waiters.splice(0)) resolve(stop);
    if (stop) this.#onStop?.(stop);
  }

  /** @internal */
  attach(grid: Grid): Attachment {
    let cause: Cause | undefined;
    let isFirst = true;
    let active = 0;
    const stopAfter = (warp: Warp, lane: number, why: Pick<Cause, "reason" | "breakpoint" | "report">): void => {
      // A deadlock is found between instructions, and may be pinned on any waiting thread.
      const lanes = why.report?.kind === "deadlock" ? (pathOf(warp, lane)?.mask ?? 0) : active;
      cause ??= { warp, lane, op: warp.op, active: lanes, ...why };
      grid.isPaused = true;
    };
    this.#offeredAgain = undefined;
    return {
      beforeOp: (warp, op, lanes, enabled) => {
        active = lanes;
        cause = this.#offeredAgain === warp ? undefined : this.#causeBefore(warp, op, lanes, enabled, isFirst);
        isFirst = false;
        this.#offeredAgain = cause && warp;
        return cause !== undefined;
      },
      accessed: (warp, lane, region, offset, size, flags) => {
        const breakpoint = this.#breakpoints.find(
          ({ at, filter }) =>
            "space" in at && isTouched(at, region, offset, size, flags) && lanesMatching(warp, 1 << lane, filter),
        );
        if (breakpoint) stopAfter(warp, lane, { reason: "watchpoint", breakpoint });
      },
      faulted: ({ warp, lane, finding }, isFatal) => {
        if (isFatal) cause = undefined;
        if (this.stopOnFault) stopAfter(warp, lane, { reason: isFatal ? "fault" : "report", report: finding.report });
      },
      resumed: (signals) => {
        const pending = cause;
        cause = undefined;
        return pending ? this.#waitAt(pending, signals) : Promise.resolve();
      },
      ended: () => this.#announce(undefined),
    };
  }

  #waitAt(cause: Cause, signals: readonly AbortSignal[]): Promise<void> {
    return new Promise((resolve, reject) => {
      const abort = (): void => release(signals.find((signal) => signal.aborted)?.reason);
      const release = (error?: unknown): void => {
        for (const signal of signals) signal.removeEventListener("abort", abort);
        this.#held = undefined;
        if (error === undefined || cause.reason === "fault") resolve();
        else reject(error);
      };
      for (const signal of signals) signal.throwIfAborted();
      for (const signal of signals) signal.addEventListener("abort", abort);
      this.#held = { stop: new Stop(cause), cause, release };
      this.#announce(this.#held.stop);
    });
  }
}
