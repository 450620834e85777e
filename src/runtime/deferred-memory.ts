import type { Allocation } from "./backend.ts";
import { type Command, commandClock } from "./command.ts";

/**
 * Allocations that get their memory only when a command that can reach them is ready. By then the commands before it
 * have been submitted, and what they kept alive can be used again: memory is reused in queue order.
 */
export class DeferredMemory {
  /** With the number of the first command that can name each; in that order. */
  readonly #allocations = new Map<Allocation, number>();
  /** The number of the latest command that has been ready. No later array's address can be in device memory yet. */
  #horizon = 0;

  add(allocation: Allocation): void {
    if (allocation.place) this.#allocations.set(allocation, commandClock());
  }

  delete(allocation: Allocation): void {
    this.#allocations.delete(allocation);
  }

  /** Those that a ready command names, or may reach through stored pointers. */
  neededBy({ number, operation }: Command): Allocation[] | undefined {
    if (operation.kind === "free") return undefined;
    this.#horizon = Math.max(this.#horizon, number);
    if (this.#allocations.size === 0) return undefined;
    const needed = operation.allocations.filter(({ place }) => place);
    if (operation.kind === "launch" && operation.plan?.volatile) needed.push(...this.#exposed(this.#horizon));
    return needed.length > 0 ? needed : undefined;
  }

  /** For commands that bypass the scheduler. */
  placeExposed(): void {
    for (const allocation of this.#exposed(Infinity)) allocation.place?.();
  }

  *#exposed(horizon: number): Iterable<Allocation> {
    for (const [allocation, clock] of this.#allocations) {
      if (clock > horizon) return;
      if (!allocation.place) this.#allocations.delete(allocation);
      else if (allocation.exposed) yield allocation;
    }
  }
}
