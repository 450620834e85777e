import type { Job, Operation, Sequence } from "./backend.ts";
import type { CommandTarget } from "./command-target.ts";
import { UsageError } from "./errors.ts";
import type { DeviceEvent, EventStatus, EventTimes } from "./event.ts";
import type { Scheduler } from "./scheduler.ts";
import type { Lane } from "./streams.ts";

/** How far a command has come. From `Batched` on, its place in the device's order is fixed. */
export const Stage = { Waiting: 0, Batched: 1, Submitted: 2, Done: 3 } as const;

export const NOTHING: Sequence = { kind: "sequence", steps: [], allocations: [] };
const NO_CAUSES: Command[] = [];

/** Shared by a failed command and all that fail because of it. */
interface Failure {
  readonly error: unknown;
  /** Commands from this number on were enqueued after someone was told of the error. */
  reportedAt: number;
}

let nextNumber = 0;

/** The number that the next command will get. */
export const commandClock = (): number => nextNumber;

/** One node of the dependency graph: an event to the application, a job to the backend. */
export class Command implements Job, DeviceEvent {
  readonly number = nextNumber++;
  endedAt: number | undefined;
  stage: number = Stage.Waiting;
  /** The wait list, then the commands that it follows only because of its queue's order. */
  causes: Command[] = NO_CAUSES;
  waitListLength = 0;
  /** How many causes and obstacles it still waits for. */
  blockers = 0;
  waiters: Command[] | undefined;
  /** Runs on the host, in place of an operation. */
  hostTask: (() => unknown) | undefined;
  /** What depends on it waits for its end, not merely for its place in a batch. */
  endsUnpredictably = false;
  /** It holds its allocations in `Lifetimes`. */
  holding = false;
  /** Its place in `Batches`. */
  phase = 0;
  submission = -1;

  /** Only a command that the application never sees, such as a free, has none. */
  queue!: CommandTarget;
  lane: Lane | undefined;
  unfinished = false;
  profiled = false;
  queued = 0;
  submitted = 0;
  started = 0;
  ended = 0;
  failure: Failure | undefined;
  #promise: Promise<void> | undefined;
  #wake: (() => void) | undefined;

  constructor(
    readonly scheduler: Scheduler,
    public operation: Operation,
    readonly label: string,
  ) {}

  dependOn(cause: Command): void {
    if (this.causes === NO_CAUSES) this.causes = [cause];
    else this.causes.push(cause);
  }

  /** Puts it after a command that its queue's order puts first, unless that is history. */
  follow(earlier: Command | undefined): void {
    if (earlier && !earlier.isHistory) this.dependOn(earlier);
  }

  /** Whether a command enqueued now has no reason to follow this one. */
  get isHistory(): boolean {
    return this.stage === Stage.Done && (this.failure === undefined || this.failure.reportedAt !== Infinity);
  }

  get isAwaited(): boolean {
    return this.#promise !== undefined || this.endsUnpredictably || (this.waiters?.length ?? 0) > 0;
  }

  hasFailed(): boolean {
    for (let index = 0; !this.failure && index < this.causes.length; index++) {
      const { failure } = this.causes[index];
      // Queue order passes a failure on only until it is reported: nothing is missed, and the queue stays usable.
      if (failure && (index < this.waitListLength || this.number < failure.reportedAt)) this.failure = failure;
    }
    return this.failure !== undefined;
  }

  fail(error: unknown): void {
    if (this.stage !== Stage.Done && !this.hasFailed()) this.failure = { error, reportedAt: Infinity };
  }

  /** Ends it, and lets go of all that an event need not keep. */
  settle(): void {
    this.hasFailed();
    this.stage = Stage.Done;
    this.endedAt = nextNumber++;
    if (this.operation.kind === "native") this.operation.release?.();
    this.causes = NO_CAUSES;
    this.operation = NOTHING;
    this.hostTask = undefined;
    this.#wake?.();
  }

  get streamName(): string {
    return this.lane?.name ?? "no stream";
  }

  get status(): EventStatus {
    if (this.stage === Stage.Done) return this.failure ? "failed" : "complete";
    if (this.stage === Stage.Submitted) return this.hostTask ? "running" : "submitted";
    return "queued";
  }

  get times(): EventTimes {
    if (!this.profiled) throw new UsageError(`${this.label} has no times; create its queue with { profiling: true }`);
    if (this.status !== "complete") throw new UsageError(`${this.label} has no times, as it is ${this.status}`);
    const { queued, submitted, started, ended } = this;
    return { queued, submitted, started, ended };
  }

  async #outcome(): Promise<void> {
    if (this.stage !== Stage.Done) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (!this.failure) return;
    this.failure.reportedAt = Math.min(this.failure.reportedAt, nextNumber);
    this.scheduler.unhandled.markHandled(this.failure.error);
    throw this.failure.error;
  }

  // biome-ignore lint/suspicious/noThenProperty: events are awaitable; the promise is made only when someone waits.
  then<A = void, B = never>(
    // biome-ignore lint/suspicious/noConfusingVoidType: as PromiseLike<void> has it.
    onComplete?: ((value: void) => A | PromiseLike<A>) | null,
    onRejected?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.#promise ??= this.#outcome();
    return this.#promise.then(onComplete, onRejected);
  }

  catch<T = never>(onRejected: (error: unknown) => T | PromiseLike<T>): Promise<T | undefined> {
    return this.then(() => undefined, onRejected);
  }
}
