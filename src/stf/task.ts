import type { Status, Step } from "./step.ts";

/** Submitted work. Await it, or leave its failure for `fence` or `finalize` to report. */
export interface Task extends PromiseLike<void> {
  readonly id: number;
  readonly label: string;
  readonly status: Status;
}

/** Sees to it that each failure is reported, and is not reported again for the tasks that it had already taken down. */
export class Failures {
  /** Counts the steps that have been watched. */
  #clock = 0;
  readonly #unreported = new Set<unknown>();
  readonly #reportedAt = new Map<unknown, number>();

  /** The failure of a `quiet` step matters only if its cause is news. */
  watch(step: Step, quiet = false): void {
    const submittedAt = quiet ? 0 : ++this.#clock;
    step.onEnd(() => {
      const isNews = submittedAt > (this.#reportedAt.get(step.error) ?? -1);
      if (step.status === "failed" && isNews) this.#unreported.add(step.error);
    });
  }

  async outcomeOf(step: Step): Promise<void> {
    await step.ended();
    if (step.status !== "failed") return;
    this.#markReported(step.error);
    throw step.error;
  }

  /** Throws the failure that nobody has been told of, or several together. */
  throwUnreported(): void {
    const errors = [...this.#unreported];
    for (const error of errors) this.#markReported(error);
    if (errors.length > 1)
      throw new AggregateError(errors, `${errors.length} tasks failed, the first with ${errors[0]}`);
    if (errors.length > 0) throw errors[0];
  }

  #markReported(error: unknown): void {
    this.#unreported.delete(error);
    this.#reportedAt.set(error, this.#clock);
  }
}

export class SubmittedTask implements Task {
  readonly id: number;
  readonly label: string;
  readonly #step: Step;
  readonly #await: (step: Step) => Promise<void>;

  constructor(id: number, label: string, step: Step, awaitStep: (step: Step) => Promise<void>) {
    this.id = id;
    this.label = label;
    this.#step = step;
    this.#await = awaitStep;
  }

  get status(): Status {
    return this.#step.status;
  }

  // biome-ignore lint/suspicious/noThenProperty: a task is awaitable, and makes no promise that nobody would handle.
  readonly then: Task["then"] = (onComplete, onFailed) => this.#await(this.#step).then(onComplete, onFailed);
}
