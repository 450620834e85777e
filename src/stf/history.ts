import { difference, type Intervals, overlaps } from "./intervals.ts";
import { type Order, PendingSteps, type Step } from "./step.ts";

/** The elements that a step touches in one piece of memory. */
export interface Footprint {
  readonly reads: Intervals;
  readonly writes: Intervals;
}

interface Visit {
  readonly step: Step;
  readonly elements: Intervals;
}

function addStepsTouching(steps: Step[], visits: readonly Visit[], elements: Intervals): void {
  if (elements.length === 0) return;
  for (const visit of visits) if (overlaps(visit.elements, elements)) steps.push(visit.step);
}

/** What is left of the visits once `written` has been overwritten. */
function survivors(visits: readonly Visit[], written: Intervals): Visit[] {
  const left: Visit[] = [];
  for (const visit of visits) {
    const elements = difference(visit.elements, written);
    if (elements.length > 0 && visit.step.status !== "complete") left.push({ step: visit.step, elements });
  }
  return left;
}

/** The steps that have touched one piece of memory and that later steps may have to wait for. */
export class History {
  /** The steps that were given the memory, even if they touch none of it. */
  readonly holders = new PendingSteps();
  /** A failed writer stays until its elements are overwritten, so that whatever reads them fails too. */
  #writers: Visit[] = [];
  #readers: Visit[] = [];
  #pruneReadersAt = 0;

  /** Adds to `order` what a step with this footprint must wait for. */
  constrain({ needs, follows }: Order, { reads, writes }: Footprint): void {
    addStepsTouching(needs, this.#writers, reads);
    addStepsTouching(follows, this.#writers, writes);
    addStepsTouching(follows, this.#readers, writes);
  }

  record(step: Step, { reads, writes }: Footprint): void {
    this.holders.add(step);
    if (writes.length > 0) {
      this.#writers = survivors(this.#writers, writes);
      this.#writers.push({ step, elements: writes });
      this.#readers = survivors(this.#readers, writes);
    }
    if (reads.length === 0 || this.#readers.push({ step, elements: reads }) <= this.#pruneReadersAt) return;
    this.#readers = this.#readers.filter((visit) => visit.step.status === "pending");
    this.#pruneReadersAt = 2 * this.#readers.length + 16;
  }
}
