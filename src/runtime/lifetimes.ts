import type { Allocation } from "./backend.ts";
import { type Command, commandClock } from "./command.ts";

/**
 * Decides when released memory may be freed. A free takes its place in the device's order like any command, so only
 * commands that have no place yet matter: those that name the allocation and, if a stored pointer may lead to it,
 * every earlier launch.
 */
export class Lifetimes {
  /** Of the allocations that have been released and cannot be freed yet. */
  heldBytes = 0;
  readonly #holds = new Map<Allocation, number>();
  /** Oldest first. */
  readonly #launches = new Set<Command>();
  readonly #released = new Set<Allocation>();
  /** With the number of the first command that cannot reach each; in that order. */
  readonly #behindLaunches = new Map<Allocation, number>();

  constructor(private readonly free: (allocation: Allocation) => void) {}

  get held(): Allocation[] {
    return [...this.#released, ...this.#behindLaunches.keys()];
  }

  hold(command: Command): void {
    const { operation } = command;
    if (command.holding) return;
    command.holding = true;
    for (const allocation of operation.allocations) this.#holds.set(allocation, (this.#holds.get(allocation) ?? 0) + 1);
    if (operation.kind === "launch" || (operation.kind === "sequence" && operation.steps.length > 0)) {
      this.#launches.add(command);
    }
  }

  letGo(command: Command): void {
    if (!command.holding) return;
    command.holding = false;
    this.#launches.delete(command);
    for (const allocation of command.operation.allocations) {
      const holds = (this.#holds.get(allocation) ?? 0) - 1;
      if (holds > 0) this.#holds.set(allocation, holds);
      else if (this.#holds.delete(allocation) && this.#released.delete(allocation)) this.#tryToFree(allocation);
    }
    for (const [allocation, clock] of this.#behindLaunches) {
      const [oldest] = this.#launches;
      if (oldest && oldest.number < clock) break;
      this.#behindLaunches.delete(allocation);
      this.#free(allocation);
    }
  }

  release(allocation: Allocation): void {
    this.heldBytes += allocation.bytes;
    this.#tryToFree(allocation);
  }

  #tryToFree(allocation: Allocation): void {
    if (this.#holds.has(allocation)) this.#released.add(allocation);
    else if (allocation.exposed && this.#launches.size > 0) this.#behindLaunches.set(allocation, commandClock());
    else this.#free(allocation);
  }

  #free(allocation: Allocation): void {
    this.heldBytes -= allocation.bytes;
    this.free(allocation);
  }
}
