import type { Context, DeviceEvent, Queue } from "../index.ts";
import { type Command, enqueue } from "./commands.ts";
import { getOrAdd } from "./get-or-add.ts";
import { type Order, Step } from "./step.ts";
import type { Traffic } from "./transfers.ts";

export interface Statistics extends Traffic {
  /** Graphs that a recorded context has made. */
  graphsBuilt: number;
  /** Times that it has run one, new or old. */
  graphsReplayed: number;
}

/** Device work that needs no help from the host. */
export interface Commands {
  readonly context: Context;
  readonly label: string;
  /** Called once the kernels that it names have loaded. */
  list(): readonly Command[];
  /** False if it holds a command that no graph can. */
  readonly recordable?: boolean;
}

/**
 * A task takes the host longer than a plain launch, so a device would stand idle while the runtime filled a batch. But
 * each flush costs the host too, so they grow rarer as a burst goes on.
 */
const FLUSH_MS = { first: 0.5, longest: 2 };

/** Starts each step as it comes. */
export class Submitter {
  readonly statistics: Statistics = { transfers: 0, bytesMoved: 0, graphsBuilt: 0, graphsReplayed: 0 };
  readonly #queues = new Map<Context, Queue>();
  readonly #unfinished = new Set<Step>();
  readonly #profiling: boolean;
  #flushedAt = 0;
  #flushMs = FLUSH_MS.first;

  constructor(profiling: boolean) {
    this.#profiling = profiling;
  }

  /** Out of order, so that the runtime spreads independent tasks over its streams. */
  queueOf(context: Context): Queue {
    const options = { outOfOrder: true, profiling: this.#profiling, label: "tasks" };
    return getOrAdd(this.#queues, context, () => context.createQueue(options));
  }

  submit(step: Step, commands?: Commands): Step {
    this.#unfinished.add(step);
    step.onEnd(() => this.#unfinished.delete(step));
    this.schedule(step, commands);
    return step;
  }

  submitCommands(commands: Commands, order: Order): Step {
    const action = (waitFor: DeviceEvent[]): DeviceEvent | Promise<unknown> => {
      const event = enqueue(this.queueOf(commands.context), commands.list(), commands.label, waitFor);
      this.#keepDevicesBusy();
      return event;
    };
    return this.submit(new Step({ enqueue: action }, order), commands);
  }

  #keepDevicesBusy(): void {
    const elapsed = performance.now() - this.#flushedAt;
    if (elapsed < this.#flushMs) return;
    this.#flushMs = elapsed > 2 * FLUSH_MS.longest ? FLUSH_MS.first : Math.min(2 * this.#flushMs, FLUSH_MS.longest);
    for (const queue of this.#queues.values()) queue.flush();
    this.#flushedAt = performance.now();
  }

  protected schedule(step: Step, _commands?: Commands): void {
    step.start();
  }

  /** Starts what has been held back. */
  flush(): void {}

  forgetGraphs(): void {}

  /** Resolves when all that has been submitted so far has completed or failed. */
  async drain(): Promise<void> {
    this.flush();
    await Promise.all([...this.#unfinished].map((step) => step.ended()));
  }

  dispose(): void {
    this.forgetGraphs();
    for (const queue of this.#queues.values()) queue.dispose();
  }
}
