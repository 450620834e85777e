import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Checker } from "../emulator/checkers/names.ts";
import {
  Debugger,
  formatReport,
  type Place,
  Profiler,
  type SourceFrame,
  type StackFrame,
  type Stop,
  type Thread,
} from "../emulator/index.ts";
import { formatFunction, formatPlace, formatThread } from "../emulator/reports.ts";
import { type Context, createContext } from "../index.ts";
import { textOf } from "../ptx/text.ts";
import { UsageError } from "../runtime/errors.ts";
import type { DebugTarget, Ending, NamedBuffer } from "./debug-target.ts";

interface Run {
  readonly context: Context;
  readonly stopper: AbortController;
  readonly ending: Promise<Ending>;
  /** Resolves with `ending`, however that settles. */
  readonly over: Promise<"over">;
}

/** A launch file or a program under the debugger, and the thread and frame that commands refer to. */
export class DebugSession {
  readonly debugger = new Debugger({ stopOnEntry: true });
  readonly profiler = new Profiler();
  buffers: readonly NamedBuffer[] = [];
  isRunning = false;
  hasFailed = false;
  /** Among the thread's source frames. */
  frameIndex = 0;
  readonly #target: DebugTarget;
  readonly #checkers: boolean | readonly Checker[] | undefined;
  #thread: Thread | undefined;
  #run: Run | undefined;

  constructor(target: DebugTarget, checkers: boolean | readonly Checker[] | undefined) {
    this.#target = target;
    this.#checkers = checkers;
  }

  get stop(): Stop {
    if (!this.debugger.stop) throw new UsageError("the launches have ended; only profile, help and quit are left");
    return this.debugger.stop;
  }

  get thread(): Thread {
    const { thread } = this.stop;
    return this.#thread ?? thread;
  }

  set thread(thread: Thread) {
    this.#thread = thread;
    this.frameIndex = 0;
  }

  get sourceFrame(): SourceFrame {
    const frame = this.thread.sourceFrames()[this.frameIndex];
    if (!frame) throw new UsageError("the thread has exited; choose another with thread X,Y,Z");
    return frame;
  }

  /** The instruction of the chosen frame, with that frame's own source line. */
  get place(): Place {
    const { place, source } = this.sourceFrame;
    return { ...place, source };
  }

  /** What a line number alone refers to. A program's kernels lie in any number of files, so there it is the chosen frame's. */
  get defaultFile(): string | undefined {
    return this.#target.isProgram
      ? (this.thread.sourceFrames()[this.frameIndex] ?? this.stop.place).source?.file
      : undefined;
  }

  /** The call in the PTX that the chosen frame lies in. */
  get frame(): StackFrame {
    const { thread, frameIndex } = this;
    const inner = thread.sourceFrames().slice(0, frameIndex);
    const frame = thread.backtrace()[inner.filter(({ isInlined }) => !isInlined).length];
    if (!frame) throw new UsageError("the thread has exited; choose another with thread X,Y,Z");
    return frame;
  }

  /** Runs to the first instruction of the first launch. */
  async start(): Promise<void> {
    await this.#launch(this.debugger.stopped());
    this.debugger.stopOnEntry = false;
  }

  async #launch(firstStop: Promise<Stop | undefined>): Promise<void> {
    this.profiler.reset();
    const context = await createContext({
      device: "emulator",
      emulator: { checkers: this.#checkers, debugger: this.debugger, tracers: [this.profiler] },
      onPrint: (text) => process.stdout.write(text),
      // The run's ending tells of every failure.
      onUnhandledError: () => {},
    });
    const stopper = new AbortController();
    const prepared = await this.#target.prepare(context);
    const ending = prepared.start(stopper.signal);
    const isOver = (): "over" => "over";
    this.buffers = prepared.buffers;
    this.#run = { context, stopper, ending, over: ending.then(isOver, isOver) };
    return this.follow(firstStop);
  }

  async endRun(): Promise<void> {
    const wasStopped = this.debugger.stop !== undefined;
    this.#run?.stopper.abort();
    this.#run?.context.dispose();
    if (wasStopped) await this.debugger.stopped();
    await this.#run?.over;
  }

  /** Takes a thread to the line that the chosen one is at. If it may be past that line, the launches start again. */
  async goTo(block: readonly number[], thread: readonly number[]): Promise<void> {
    const { stop } = this;
    const place = this.thread.place ?? stop.place;
    const { source, pc } = place;
    const at = source && pc > 0 ? { file: source.file, line: source.line } : { function: place.function, pc };
    const target = { block, thread, launch: stop.launchNumber };
    const [state, other] = [stop.blockState(block), stop.threadAt(thread)];
    const isThisBlock = stop.thread.id.block.every((index, axis) => index === (block[axis] ?? 0));
    if (isThisBlock && other.place === place) {
      this.thread = other;
      console.log(formatThread(other.id));
      return this.showPlace(place);
    }
    const hasNotBegun = isThisBlock ? other.place?.pc === 0 && other.backtrace().length === 1 : state === "pending";
    if (hasNotBegun && stop.reason !== "fault") return this.follow(this.debugger.runTo(target, at));
    console.log("that thread has gone ahead, so the run starts again");
    await this.endRun();
    await this.#launch(this.debugger.runTo(target, at));
  }

  /** Waits for the next stop, through as many launches as it takes, and shows it. */
  async follow(next: Promise<Stop | undefined>): Promise<void> {
    this.isRunning = true;
    this.#thread = undefined;
    this.frameIndex = 0;
    const { over, ending } = this.#run as Run;
    let stop = await Promise.race([next, over]);
    while (!stop) stop = await Promise.race([this.debugger.stopped(), over]);
    this.isRunning = false;
    if (stop !== "over") return this.#show(stop);
    const { text, hasFailed } = await ending;
    this.hasFailed ||= hasFailed;
    console.log(text);
  }

  async detach(): Promise<void> {
    if (!this.debugger.stop) return;
    for (const breakpoint of this.debugger.breakpoints) this.debugger.remove(breakpoint);
    while (this.debugger.stop) await this.follow(this.debugger.continue());
  }

  #show({ reason, breakpoint, conditionError, report, launch, thread, place }: Stop): void {
    this.hasFailed ||= report !== undefined;
    console.log(
      `${reason}${breakpoint ? ` ${breakpoint.id}` : ""}: ${formatFunction(launch.kernel)}, ${formatThread(thread.id)}`,
    );
    if (conditionError) console.log(`its condition cannot be tested: ${conditionError}`);
    if (report) console.log(formatReport(report));
    this.showPlace(place);
  }

  showPlace(place: Place): void {
    const line = place.source && this.sourceLines(place)?.[place.source.line - 1];
    // The debug information names lambdas and inlined functions, which the symbol does not.
    const frame = this.thread.sourceFrames()[this.frameIndex];
    const isDescribed = frame?.hasDebugInfo && frame.place.function === place.function && frame.place.pc === place.pc;
    console.log(`${isDescribed ? frame.function : formatFunction(place.function)} at ${formatPlace(place)}`);
    if (line) console.log(`  ${place.source?.line}\t${line.trim()}`);
    console.log(`  pc ${place.pc}\t${place.text}`);
  }

  /** The CUDA source of a place, if it is where the PTX says or beside the target. */
  sourceLines({ source }: Place): string[] | undefined {
    const { folder } = this.#target;
    // The PTX may come from a stranger, so it gets to show only source files.
    if (!source || !/\.(?:cuh?|[ch](?:pp|xx)?|cc|inl|py)$/i.test(source.file)) return undefined;
    for (const path of [resolve(folder, source.file), resolve(source.file), join(folder, basename(source.file))]) {
      try {
        return textOf(readFileSync(path)).split(/\r\n?|\n/);
      } catch {
        // Missing or unreadable; the session goes on without source.
      }
    }
    return undefined;
  }
}
