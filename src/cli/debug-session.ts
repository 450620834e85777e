import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  type Debugger,
  formatReport,
  type Place,
  type Profiler,
  type StackFrame,
  type Stop,
  type Thread,
} from "../emulator/index.ts";
import { formatPlace, formatThread } from "../emulator/reports.ts";
import type { Queue } from "../index.ts";
import type { LaunchFile } from "../launch/format.ts";
import type { PreparedLaunchFile } from "../launch/run.ts";
import { textOf } from "../ptx/text.ts";
import { KernelFault, UsageError } from "../runtime/errors.ts";

export interface DebugTarget {
  readonly debugger: Debugger;
  readonly profiler: Profiler;
  readonly file: LaunchFile;
  readonly folder: string;
  readonly prepared: PreparedLaunchFile;
  readonly queue: Queue;
}

/** A launch file under the debugger, and the thread and frame that commands refer to. */
export class DebugSession {
  readonly target: DebugTarget;
  readonly debugger: Debugger;
  isRunning = false;
  hasFailed = false;
  frameIndex = 0;
  #thread: Thread | undefined;
  #ended: Promise<void> = Promise.resolve();
  #hasEnded = false;

  constructor(target: DebugTarget) {
    this.target = target;
    this.debugger = target.debugger;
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

  get frame(): StackFrame {
    const frame = this.thread.backtrace()[this.frameIndex];
    if (!frame) throw new UsageError("the thread has exited; choose another with thread X,Y,Z");
    return frame;
  }

  /** Runs to the first instruction of the first launch. */
  async start(): Promise<void> {
    const { prepared, queue } = this.target;
    prepared.enqueue();
    this.#ended = queue.finish().finally(() => {
      this.#hasEnded = true;
    });
    // Quitting disposes of the context, which fails what is left.
    this.#ended.catch(() => {});
    await this.follow(this.debugger.stopped());
    this.debugger.stopOnEntry = false;
  }

  /** Waits for the next stop, through as many launches as it takes, and shows it. */
  async follow(next: Promise<Stop | undefined>): Promise<void> {
    this.isRunning = true;
    this.#thread = undefined;
    this.frameIndex = 0;
    const ended = this.#ended.then(
      () => undefined,
      () => undefined,
    );
    let stop = await Promise.race([next, ended]);
    while (!stop && !this.#hasEnded) stop = await Promise.race([this.debugger.stopped(), ended]);
    this.isRunning = false;
    if (stop) this.#show(stop);
    else await this.#showEnd();
  }

  async detach(): Promise<void> {
    if (!this.debugger.stop) return;
    for (const breakpoint of this.debugger.breakpoints) this.debugger.remove(breakpoint);
    while (this.debugger.stop) await this.follow(this.debugger.continue());
  }

  #show({ reason, breakpoint, report, launch, thread, place }: Stop): void {
    this.hasFailed ||= report !== undefined;
    console.log(`${reason}${breakpoint ? ` ${breakpoint.id}` : ""}: ${launch.kernel}, ${formatThread(thread.id)}`);
    if (report) console.log(formatReport(report));
    this.showPlace(place);
  }

  showPlace(place: Place): void {
    const line = place.source && this.sourceLines(place)?.[place.source.line - 1];
    console.log(`${place.function} at ${formatPlace(place)}`);
    if (line) console.log(`  ${place.source?.line}\t${line.trim()}`);
    console.log(`  pc ${place.pc}\t${place.text}`);
  }

  async #showEnd(): Promise<void> {
    try {
      await this.#ended;
      console.log("all launches have finished");
    } catch (error) {
      if (!(error instanceof KernelFault)) throw error;
      this.hasFailed = true;
      console.log(`${error.fault.kernel} failed: ${error.fault.message}`);
    }
  }

  /** The CUDA source of a place, if it is where the PTX says or beside the launch file. */
  sourceLines({ source }: Place): string[] | undefined {
    const { folder } = this.target;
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
