import { DeviceError, UsageError } from "../../runtime/errors.ts";
import { WRITE } from "../machine/access-flags.ts";
import type { ThreadFault } from "../machine/faults.ts";
import { firstLane } from "../machine/lanes.ts";
import type { Grid, Observer, Op, Warp } from "../machine/state.ts";
import { AssignmentLog } from "./assignments.ts";
import { BreakpointTable } from "./breakpoint-table.ts";
import {
  type Breakpoint,
  type BreakpointFilter,
  type CodeLocation,
  checkCodeLocation,
  checkMemoryLocation,
  type MemoryLocation,
} from "./breakpoints.ts";
import { checkTarget, type Goal, type StepUnit, stepGoal, type ThreadTarget, targetGoal, threadGoal } from "./goals.ts";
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

/** Stops launches and looks into them. Give it to a context as `emulator.debugger`. */
export class Debugger {
  /** These two start as the options say, and may be changed at any time. */
  stopOnEntry: boolean;
  stopOnFault: boolean;
  readonly #onStop: DebuggerOptions["onStop"];
  readonly #table = new BreakpointTable();
  #log = new AssignmentLog();
  #wantsPause = false;
  #goal: Goal | undefined;
  /** The goal outlasts the launches before this one. */
  #goalLaunch = 0;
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
    return this.#table.breakpoints;
  }

  /** Stops each warp before it executes the location. Breakpoints last over launches. A bad condition throws. */
  breakAt(at: CodeLocation, filter: BreakpointFilter = {}): Breakpoint {
    checkCodeLocation(at);
    return this.#table.add(at, filter);
  }

  /** Stops after an instruction has accessed any of the bytes. */
  watch(at: MemoryLocation, filter: BreakpointFilter = {}): Breakpoint {
    checkMemoryLocation(at);
    return this.#table.add(at, filter);
  }

  remove(breakpoint: Breakpoint): void {
    this.#table.remove(breakpoint);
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
    const warp = this.#hold().cause.warp.block.warps[thread.warp];
    this.#goal = stepGoal(unit, warp, thread, pathOf(warp, thread.lane) === warp.path && this.#offeredAgain === warp);
    return this.continue();
  }

  /**
   * Runs, past breakpoints, until a thread of any block is at a location, or else is about to exit. Without a location
   * it stops wherever it runs next. If nothing is stopped, this applies to a launch that is yet to come.
   */
  runTo(target: ThreadTarget, at?: CodeLocation): Promise<Stop | undefined> {
    if (!Array.isArray(target?.block) || !Array.isArray(target.thread))
      throw new UsageError("runTo needs a block and a thread, such as { block: [1], thread: [3, 2] }");
    if (at) checkCodeLocation(at);
    if (this.#held) checkTarget(this.#held.cause.warp.grid, target);
    this.#goal = targetGoal(target, at);
    this.#goalLaunch = target.launch ?? 0;
    return this.#held ? this.continue() : this.stopped();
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
    this.#goal = threadGoal(warp, lane, () => true);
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
    const goal = this.#goal;
    if (isFirst && this.stopOnEntry && !goal?.passesBreakpoints) return { ...at, reason: "entry" };
    const lane = goal?.laneToStop(warp, op, active, enabled);
    if (lane !== undefined) return { ...at, lane, reason: "step" };
    const hit = goal?.passesBreakpoints ? undefined : this.#table.before(warp, op, active, this.#log);
    if (hit) return { ...at, ...hit, reason: "breakpoint" };
    const isBrkpt = op.statement.kind === "instruction" && op.statement.opcode === "brkpt";
    if (isBrkpt && enabled !== 0) return { ...at, lane: firstLane(enabled), reason: "breakpoint" };
    return this.#wantsPause ? { ...at, reason: "pause" } : undefined;
  }

  #announce(stop: Stop | undefined): void {
    this.#wantsPause = false;
    this.#goal = undefined;
    this.#goalLaunch = 0;
    for (const resolve of this.#waiters.splice(0)) resolve(stop);
    if (stop) this.#onStop?.(stop);
  }

  /** @internal */
  attach(grid: Grid): Attachment {
    let cause: Cause | undefined;
    let isFirst = true;
    let active = 0;
    const stopAfter = (
      warp: Warp,
      lane: number,
      why: Pick<Cause, "reason" | "breakpoint" | "conditionError" | "report">,
    ): void => {
      // A deadlock is found between instructions, and may be pinned on any waiting thread.
      const lanes = why.report?.kind === "deadlock" ? (pathOf(warp, lane)?.mask ?? 0) : active;
      cause ??= { warp, lane, op: warp.op, active: lanes, ...why };
      grid.isPaused = true;
    };
    this.#offeredAgain = undefined;
    this.#log = new AssignmentLog();
    this.#table.load(grid.executable);
    return {
      blockStarted: (block) => this.#log.blockStarted(block),
      beforeOp: (warp, op, lanes, enabled) => {
        active = lanes;
        this.#log.reached(warp, warp.path.frame, op.pc, lanes);
        cause = this.#offeredAgain === warp ? undefined : this.#causeBefore(warp, op, lanes, enabled, isFirst);
        isFirst = false;
        this.#offeredAgain = cause && warp;
        return cause !== undefined;
      },
      accessed: (warp, lane, ...access) => {
        const [region, offset, size, flags] = access;
        if (flags & WRITE) this.#log.onStack.written(region, offset, size);
        const hit = this.#goal?.passesBreakpoints ? undefined : this.#table.after(warp, lane, access, this.#log);
        if (hit) stopAfter(warp, lane, { reason: "watchpoint", ...hit });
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
      ended: () => {
        this.#table.load(undefined);
        if (grid.launch.serial >= this.#goalLaunch) this.#announce(undefined);
      },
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
      this.#held = { stop: new Stop(cause, this.#log), cause, release };
      this.#announce(this.#held.stop);
    });
  }
}
