/** Puts each task after those that it depends on, and after the transfers that it needs. */
import { type Context, UsageError } from "../index.ts";
import { type Signature, tokenFootprint } from "./arguments.ts";
import type { Location } from "./coherence.ts";
import { type LogicalData, writes } from "./data.ts";
import type { Footprint } from "./history.ts";
import { interval, NONE } from "./intervals.ts";
import { type Order, Step, unordered } from "./step.ts";
import type { Submitter } from "./submitter.ts";
import { Failures, SubmittedTask, type Task } from "./task.ts";
import { TaskGraph } from "./task-graph.ts";

/** A task, as far as its order goes. */
export interface Sequenced {
  readonly label: string;
  /** What it touches at each location where it runs. */
  readonly shares: readonly { readonly context: Location; readonly footprints: ReadonlyMap<LogicalData, Footprint> }[];
  /** Called once its data has room there. */
  submit(order: Order): Step;
}

function orderAfter(waitFor: readonly PromiseLike<unknown>[] | undefined): Order {
  const order = unordered();
  if (waitFor === undefined) return order;
  if (!Array.isArray(waitFor) || !waitFor.every((each) => typeof each?.then === "function")) {
    throw new UsageError("waitFor must be a list of events, tasks and promises");
  }
  for (const outside of waitFor) order.needs.push(new Step({ run: () => outside }).start());
  return order;
}

export class Sequencer {
  readonly graph = new TaskGraph();
  /** In the order in which they were first met. */
  readonly devices: Context[];
  readonly #submitter: Submitter;
  readonly #failures = new Failures();

  constructor(submitter: Submitter, devices: readonly Context[]) {
    this.#submitter = submitter;
    this.devices = [...devices];
  }

  /** Fetches for all devices before it notes any write, so that each reads what earlier tasks left. */
  submit(task: Sequenced, signature: Signature, waitFor: readonly PromiseLike<unknown>[] | undefined): Task {
    const { label, shares } = task;
    const order = orderAfter(waitFor);
    for (const { context, footprints } of shares) {
      footprints.forEach((footprint, { copies }) => void copies.acquire(context, footprint, order));
    }
    for (const access of signature.tokens) access.of.history.constrain(order, tokenFootprint(access));
    const step = task.submit(order);
    for (const { context, footprints } of shares) {
      footprints.forEach((footprint, { copies }) => void copies.commit(context, footprint, step));
    }
    for (const access of signature.tokens) access.of.history.record(step, tokenFootprint(access));
    for (const { data, access } of signature.data) data.hasContents ||= writes(access);
    this.#failures.watch(step);
    const id = this.graph.add(label, this.#nameOfPlace(shares), signature.accesses);
    return new SubmittedTask(id, label, step, this.outcomeOf);
  }

  /** Calls `run` when the host's array has the value that the tasks so far give to `data`. */
  readOnHost(data: LogicalData, run: () => void): Step {
    return this.#readAt("host", data, run);
  }

  #readAt(location: Location, { copies, length }: LogicalData, run: () => void): Step {
    const footprint = { reads: interval(0, length), writes: NONE };
    const order = unordered();
    copies.acquire(location, footprint, order);
    const step = this.#submitter.submit(new Step({ run }, order));
    copies.commit(location, footprint, step);
    return step;
  }

  writeBack(data: LogicalData): Step {
    const step = this.#readAt(data.copies.home, data, () => {});
    this.#failures.watch(step, true);
    return step;
  }

  readonly outcomeOf = (step: Step): Promise<void> => {
    if (step.status === "pending") this.#submitter.flush();
    return this.#failures.outcomeOf(step);
  };

  async fence(): Promise<void> {
    await this.#submitter.drain();
    this.#failures.throwUnreported();
  }

  #nameOfPlace(shares: Sequenced["shares"]): string {
    if (shares[0].context === "host") return "host";
    const numbers = shares.map(({ context }) => {
      const known = this.devices.indexOf(context as Context);
      return known < 0 ? this.devices.push(context as Context) - 1 : known;
    });
    return numbers.length > 1 ? `devices ${numbers.join(", ")}` : `device ${numbers[0]}`;
  }
}
