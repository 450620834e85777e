import type { Context, DeviceEvent, Queue } from "../index.ts";
import type { CommandList } from "./commands.ts";
import { getOrAdd } from "./get-or-add.ts";
import { type Order, PendingSteps, Step } from "./step.ts";
import type { Traffic } from "./transfers.ts";

export interface Statistics extends Traffic {
  /** Graphs that a recorded context has made. */
  graphsBuilt: number;
  /** Times that it has run one, new or old. */
  graphsReplayed: number;
}

/**
 * A task takes the host longer than a plain launch, so a device would stand idle while the runtime filled a batch. But
 * each flush costs the host too. They come at intervals of half a burst's age, within these bounds: a device that takes
 * half as long again as the host over each task then never runs dry.
 */
const FLUSH_MS = { shortest: 0.25, longest: 2 };

/** Starts each step as it comes. */
export class Submitter {
  readonly statistics: Statistics = { transfers: 0, bytesMoved: 0, graphsBuilt: 0, graphsReplayed: 0 };
  readonly #queues = new Map<Context, Queue>();
  readonly #unfinished = new PendingSteps();
  readonly #profiling: boolean;
  #burstBeganAt = 0;
  #flushDueAt = 0;

  constructor(profiling: boolean) {
    this.#profiling = profiling;
  }

  /** Out of order, so that the runtime spreads independent tasks over its streams. */
  queueOf(context: Context): Queue {
    return getOrAdd(this.#queues, context, () =>
      context.createQueue({ outOfOrder: true, profiling: this.#profiling, label: "tasks" }),
    );
  }

  submit(step: Step, commands?: CommandList): Step {
    this.#unfinished.add(step);
    this.schedule(step, commands);
    return step;
  }

  submitCommands(commands: CommandList, order: Order): Step {
    const action = (waitFor: DeviceEvent[]): DeviceEvent | Promise<unknown> => {
      const event = commands.enqueue(this.queueOf(commands.context), waitFor);
      this.#keepDevicesBusy();
      return event;
    };
    return this.submit(new Step({ enqueue: action }, order), commands);
  }

  #keepDevicesBusy(): void {
    const now = performance.now();
    if (now < this.#flushDueAt) return;
    if (now > this.#flushDueAt + FLUSH_MS.longest) this.#burstBeganAt = now;
    for (const queue of this.#queues.values()) queue.flush();
    const wait = Math.min(Math.max((now - this.#burstBeganAt) / 2, FLUSH_MS.shortest), FLUSH_MS.longest);
    this.#flushDueAt = performance.now() + wait;
  }

  protected schedule(step: Step, _commands?: CommandList): void {
    step.start();
  }

  /** Starts what has been held back. */
  flush(): void {}

  forgetGraphs(): void {}

  /** Resolves when all that has been submitted so far has completed or failed. */
  async drain(): Promise<void> {
    this.flush();
    await Promise.all(this.#unfinished.list().map((step) => step.ended()));
  }

  dispose(): void {
    this.forgetGraphs();
    for (const queue of this.#queues.values()) queue.dispose();
  }
}
