import type { DeviceEvent } from "../index.ts";

export type Status = "pending" | "complete" | "failed";

/**
 * What a step does. `enqueue` hands commands to a device, so it runs as soon as the steps before it have events for
 * the device to wait for. `run` involves the host, so it runs once they have ended.
 */
export type Action =
  { readonly enqueue: (waitFor: DeviceEvent[]) => DeviceEvent | Promise<unknown> } | { readonly run: () => unknown };

export interface Order {
  /** Steps whose results it uses, and so whose failure it shares. */
  readonly needs: Step[];
  /** Steps that must merely end first. */
  readonly follows: Step[];
}

export const unordered = (): Order => ({ needs: [], follows: [] });

const UNORDERED = unordered();

/**
 * One task or transfer. Nothing reaches the runtime until all that it still waits for is in a device's queue, so no
 * stream ever stands blocked behind the host.
 */
export class Step {
  status: Status = "pending";
  error: unknown;
  order: Order;
  #action: Action | undefined;
  #event: DeviceEvent | undefined;
  #blockers = 0;
  #awaitingEvent: Step[] = [];
  #awaitingEnd: Step[] = [];
  #observers: (() => void)[] = [];

  constructor(action: Action, order: Order = UNORDERED) {
    this.#action = action;
    this.order = order;
  }

  /** Lets it run when its turn comes, which may be at once. */
  start(): this {
    const takesEvents = this.#action !== undefined && "enqueue" in this.#action;
    this.#blockers = 1;
    for (const earlier of this.order.needs.concat(this.order.follows)) {
      if (earlier.status !== "pending" || (takesEvents && earlier.#event)) continue;
      (takesEvents ? earlier.#awaitingEvent : earlier.#awaitingEnd).push(this);
      this.#blockers++;
    }
    Step.#unblock([this]);
    return this;
  }

  /** Starts it as a part of `whole`, which does its work. */
  startWithin(whole: Step): void {
    this.order = { needs: [whole], follows: [] };
    this.#action = { enqueue: ([event]) => event ?? Promise.resolve() };
    this.start();
  }

  /** Calls `observer` once it has completed or failed. */
  onEnd(observer: () => void): void {
    if (this.status === "pending") this.#observers.push(observer);
    else observer();
  }

  /** Never rejects. */
  ended(): Promise<void> {
    return new Promise((resolve) => this.onEnd(resolve));
  }

  /** A work list, not recursion: thousands of steps can be waiting for one shader. */
  static #unblock(steps: Step[]): void {
    for (const step of steps) {
      if (--step.#blockers > 0) continue;
      step.#act();
      if (step.#event) for (const waiter of step.#awaitingEvent.splice(0)) steps.push(waiter);
    }
  }

  #act(): void {
    const action = this.#action as Action;
    const { needs, follows } = this.order;
    const events = new Set<DeviceEvent>();
    for (const earlier of needs.concat(follows)) if (earlier.#event) events.add(earlier.#event);
    this.#action = undefined;
    this.order = UNORDERED;
    let result: unknown;
    try {
      const failed = needs.find(({ status }) => status === "failed");
      if (failed) throw failed.error;
      result = "run" in action ? action.run() : action.enqueue([...events]);
    } catch (error) {
      result = failAfter([...events], error);
    }
    if (isEvent(result)) this.#event = result;
    (this.#event ?? Promise.resolve(result)).then(
      () => this.#end("complete"),
      (error) => this.#end("failed", error),
    );
  }

  #end(status: Status, error?: unknown): void {
    this.status = status;
    this.error = error;
    this.#event = undefined;
    for (const observer of this.#observers.splice(0)) observer();
    Step.#unblock([...this.#awaitingEvent.splice(0), ...this.#awaitingEnd.splice(0)]);
  }
}

/** Steps, less those that have ended. */
export class PendingSteps {
  #steps: Step[] = [];
  #pruneAt = 0;

  add(step: Step): void {
    if (this.#steps.push(step) > this.#pruneAt) this.#pruneAt = 2 * this.list().length + 16;
  }

  list(): Step[] {
    this.#steps = this.#steps.filter(({ status }) => status === "pending");
    return this.#steps.slice();
  }
}

/** What follows a failed step counts on all that came before it having ended too. */
export async function failAfter(events: readonly DeviceEvent[], error: unknown): Promise<never> {
  await Promise.allSettled(events);
  throw error;
}

const isEvent = (result: unknown): result is DeviceEvent =>
  typeof result === "object" && result !== null && "then" in result && "status" in result;
