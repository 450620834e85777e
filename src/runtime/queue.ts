import { checkInteger, checkOptions } from "./checks.ts";
import type { Command } from "./command.ts";
import { CommandTarget, type Placement } from "./command-target.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import { References } from "./resource.ts";
import { type Lane, StreamSet } from "./streams.ts";
import { type Trace, TraceLog } from "./trace.ts";

export interface QueueOptions {
  /** Only wait lists and barriers order its commands. */
  readonly outOfOrder?: boolean;
  /** Its events have `times`, and it keeps a `trace`. Each command then gets a pass of its own. */
  readonly profiling?: boolean;
  /** Submits each command as it is enqueued: the least delay, and the highest cost. */
  readonly immediate?: boolean;
  /** How many streams an out-of-order queue spreads its commands over: 128 and 64 by default. */
  readonly computeStreams?: number;
  readonly transferStreams?: number;
  readonly label?: string;
}

export interface StreamOptions {
  /**
   * As with `cudaStreamCreate`, its commands follow the queue's earlier ones, and the queue's later ones follow them.
   * By default it is like a `cudaStreamNonBlocking` stream.
   */
  readonly blocking?: boolean;
  readonly label?: string;
}

/** Runs commands in order or, with `outOfOrder`, as their wait lists allow. Its markers and barriers cover its streams. */
export class Queue extends CommandTarget {
  readonly outOfOrder: boolean;
  readonly immediate: boolean;
  readonly computeStreams: number;
  readonly transferStreams: number;
  readonly #streams: StreamSet;
  /** All the commands of an in-order queue; the joins of another. */
  readonly #lane: Lane;
  readonly #log: TraceLog | undefined;
  readonly #created = new Set<Stream>();
  /** The blocking streams that have had a command since the queue last had one. */
  readonly #blocking = new Set<Lane>();
  #streamCount = 0;

  /** @internal The application only borrows the context's own queue, so disposing it does nothing. */
  constructor(core: Core, options: QueueOptions, isBorrowed = false) {
    const { label = "queue", computeStreams = 128, transferStreams = 64 } = options;
    super(core, new References(label, () => core.scheduler.flush()), isBorrowed);
    this.outOfOrder = options.outOfOrder ?? false;
    this.immediate = options.immediate ?? false;
    this.computeStreams = checkInteger("computeStreams", computeStreams, 1);
    this.transferStreams = checkInteger("transferStreams", transferStreams, 1);
    this.#streams = new StreamSet(computeStreams, transferStreams);
    this.#lane = this.#streams.open(label);
    this.#log = options.profiling ? new TraceLog() : undefined;
  }

  get profiling(): boolean {
    return this.#log !== undefined;
  }

  /** Those from `createStream` that have not been disposed, oldest first. */
  get streams(): Stream[] {
    return [...this.#created];
  }

  /** A stream is in order within itself. Unless it is `blocking`, only the queue's barriers hold it back. */
  createStream(options: StreamOptions = {}): Stream {
    this.references.check();
    const { label = `stream ${this.#streamCount}`, blocking = false } = checkOptions(options, "{ blocking: true }");
    if (blocking && this.outOfOrder) {
      throw new UsageError(`${this.label} is out of order, so a stream cannot keep its order; use an in-order queue`);
    }
    this.#streamCount++;
    const lane = this.#streams.open(label);
    const references = new References(label, () => {
      this.#streams.close(lane);
      this.#created.delete(stream);
    });
    const stream = new Stream(this, references, blocking, (command) => {
      this.#streams.append(command, lane);
      if (blocking) {
        command.follow(this.#lane.tail);
        this.#blocking.add(lane);
      }
      this.#schedule(command);
    });
    this.#created.add(stream);
    return stream;
  }

  /** Its ended commands, the last 100,000 at least, with a track for each stream and one for the batches. */
  trace(): Trace {
    if (!this.#log) throw new UsageError(`${this.label} keeps no trace; create it with { profiling: true }`);
    return this.#log.export();
  }

  /** @internal */
  protected dispatch(command: Command, placement: Placement): void {
    const streams = this.#streams;
    if (placement !== "ordinary" && command.waitListLength === 0) streams.join(command);
    if (this.outOfOrder && (placement === "ordinary" || command.waitListLength > 0)) streams.spread(command);
    else streams.append(command, this.#lane);
    if (this.#blocking.size > 0) {
      for (const { tail } of this.#blocking) command.follow(tail);
      this.#blocking.clear();
    }
    if (placement === "barrier") streams.raiseBarrier(command);
    this.#schedule(command);
  }

  #schedule(command: Command): void {
    command.profiled = this.#log !== undefined;
    this.#log?.add(command);
    this.core.count(command);
    this.core.scheduler.enqueue(command, this.immediate);
  }
}

/** An in-order lane of a queue. */
export class Stream extends CommandTarget {
  readonly queue: Queue;
  readonly blocking: boolean;
  readonly #dispatch: (command: Command) => void;

  /** @internal */
  constructor(queue: Queue, references: References, blocking: boolean, dispatch: (command: Command) => void) {
    super(queue.core, references);
    this.queue = queue;
    this.blocking = blocking;
    this.#dispatch = dispatch;
  }

  /** @internal */
  protected dispatch(command: Command): void {
    this.#dispatch(command);
  }
}
