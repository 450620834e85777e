/** Keeps the copies of one datum coherent, element by element, and orders the steps that touch each. */
import type { ArrayType, Context, TypedArray } from "../index.ts";
import type { Command } from "./commands.ts";
import { combsOf, difference, hull, type Intervals, intersection, NONE, overlaps, union } from "./intervals.ts";
import { type Order, Step } from "./step.ts";
import type { Submitter } from "./submitter.ts";
import { download, regionOf, upload, type Window } from "./transfers.ts";

export type Location = "host" | Context;

/** The elements that a step touches in one copy. */
export interface Footprint {
  readonly reads: Intervals;
  readonly writes: Intervals;
}

interface Visit {
  readonly step: Step;
  readonly elements: Intervals;
}

export function mergeOrders(orders: readonly Order[]): Order {
  const needs: Step[] = [];
  const follows: Step[] = [];
  for (const order of orders) {
    for (const step of order.needs) needs.push(step);
    for (const step of order.follows) follows.push(step);
  }
  return { needs, follows };
}

const stepsTouching = (visits: readonly Visit[], elements: Intervals): Step[] =>
  elements.length === 0 ? [] : visits.filter((visit) => overlaps(visit.elements, elements)).map(({ step }) => step);

/** The steps that have touched one piece of memory and that later steps may have to wait for. */
export class History {
  /** A failed writer stays until its elements are overwritten, so that whatever reads them fails too. */
  #writers: Visit[] = [];
  #readers: Visit[] = [];
  readonly #holders = new Set<Step>();

  /** The unfinished steps that were given the memory, even if they touch none of it. */
  get steps(): Step[] {
    return [...this.#holders];
  }

  orderOf({ reads, writes }: Footprint): Order {
    return {
      needs: stepsTouching(this.#writers, reads),
      follows: [...stepsTouching(this.#writers, writes), ...stepsTouching(this.#readers, writes)],
    };
  }

  record(step: Step, { reads, writes }: Footprint): void {
    const remaining = (visits: Visit[]): Visit[] =>
      visits
        .map((visit) => ({ step: visit.step, elements: difference(visit.elements, writes) }))
        .filter((visit) => visit.elements.length > 0 && visit.step.status !== "complete");
    if (writes.length > 0) {
      this.#writers = [...remaining(this.#writers), { step, elements: writes }];
      this.#readers = remaining(this.#readers);
    }
    if (this.#readers.length > 2 * this.#holders.size) {
      this.#readers = this.#readers.filter((visit) => visit.step.status === "pending");
    }
    if (reads.length > 0) this.#readers.push({ step, elements: reads });
    this.#holders.add(step);
    step.onEnd(() => this.#holders.delete(step));
  }
}

class Copy extends History {
  /** The elements that will be up to date once the steps submitted so far have run. */
  valid: Intervals = NONE;
}

class DeviceCopy extends Copy {
  readonly window: Window;
  readonly extent: Intervals;

  constructor(window: Window, extent: Intervals) {
    super();
    this.window = window;
    this.extent = extent;
  }
}

const reading = (reads: Intervals): Footprint => ({ reads, writes: NONE });
const writing = (writes: Intervals): Footprint => ({ reads: NONE, writes });

export class Copies {
  readonly #submitter: Submitter;
  readonly #label: string;
  readonly #type: ArrayType;
  readonly #length: number;
  readonly #host = new Copy();
  readonly #devices = new Map<Context, DeviceCopy>();
  #hostArray: TypedArray | undefined;

  constructor(submitter: Submitter, label: string, type: ArrayType, length: number, initial?: TypedArray) {
    this.#submitter = submitter;
    this.#label = label;
    this.#type = type;
    this.#length = length;
    this.#hostArray = initial;
    if (initial && length > 0) this.#host.valid = [0, length];
  }

  get hostArray(): TypedArray {
    this.#hostArray ??= new this.#type(this.#length);
    return this.#hostArray;
  }

  /** After `acquire`. */
  windowOn(context: Context): Window {
    return (this.#devices.get(context) as DeviceCopy).window;
  }

  /** Makes room for a footprint and fetches what it reads. The datum's value does not change. */
  acquire(location: Location, footprint: Footprint): Order {
    if (location === "host") {
      this.#fetchToHost(footprint.reads);
      return this.#host.orderOf(footprint);
    }
    const copy = this.#reserve(location, hull(union(footprint.reads, footprint.writes)));
    this.#fetchToDevice(copy, footprint.reads);
    return copy.orderOf(footprint);
  }

  /** Notes the step that an acquired footprint was for. What it writes goes stale everywhere else. */
  commit(location: Location, footprint: Footprint, step: Step): void {
    const copy = location === "host" ? this.#host : (this.#devices.get(location) as DeviceCopy);
    copy.record(step, footprint);
    if (footprint.writes.length === 0) return;
    for (const other of [this.#host, ...this.#devices.values()]) {
      other.valid = (other === copy ? union : difference)(other.valid, footprint.writes);
    }
  }

  /** Gives back the device memory once nothing uses it. Returns the steps to wait for. */
  free(): Step[] {
    const retirements = [...this.#devices.values()].map((copy) => this.#retire(copy));
    this.#devices.clear();
    return [...retirements, ...this.#host.steps];
  }

  #retire(copy: DeviceCopy): Step {
    return this.#submitter.submit(
      new Step({ run: () => copy.window.array.dispose() }, { needs: [], follows: copy.steps }),
    );
  }

  /** A device holds only the window that its tasks have needed, and moves to a wider one when they need more. */
  #reserve(context: Context, needed: Intervals): DeviceCopy {
    const old = this.#devices.get(context);
    if (old && difference(needed, old.extent).length === 0) return old;
    const extent = hull(union(needed, old?.extent ?? NONE));
    const [first = 0, end = 1] = extent;
    const array = context.allocate(this.#type, end - first, { label: this.#label });
    const copy = new DeviceCopy({ queue: this.#submitter.queueOf(context), array, first, partials: new Map() }, extent);
    this.#devices.set(context, copy);
    if (!old) return copy;

    const moves = combsOf(old.valid).map(
      (comb): Command => ({ kind: "copy", target: regionOf(copy.window, comb), source: regionOf(old.window, comb) }),
    );
    const commands = { context, label: `widen ${this.#label}`, list: () => moves, recordable: false };
    this.#transfer(old, copy, old.valid, (order) => this.#submitter.submitCommands(commands, order));
    this.#retire(old);
    return copy;
  }

  #fetchToHost(elements: Intervals): void {
    for (const copy of this.#devices.values()) {
      const missing = intersection(difference(elements, this.#host.valid), copy.valid);
      if (missing.length === 0) continue;
      const { hostArray } = this;
      this.#transfer(copy, this.#host, missing, ({ needs, follows }) => {
        // Earlier uploads of these elements must end, but their failure is not this transfer's.
        const hostIsFree = this.#submitter.submit(new Step({ run: () => undefined }, { needs: [], follows }));
        const step = new Step(
          { enqueue: (waitFor) => download(copy.window, hostArray, missing, this.#submitter.statistics, waitFor) },
          { needs, follows: [hostIsFree] },
        );
        return this.#submitter.submit(step);
      });
    }
  }

  #fetchToDevice(copy: DeviceCopy, elements: Intervals): void {
    const missing = difference(elements, copy.valid);
    if (missing.length === 0) return;
    this.#fetchToHost(missing);
    const run = (): unknown => upload(copy.window, this.hostArray, missing, this.#submitter.statistics);
    this.#transfer(this.#host, copy, missing, (order) => this.#submitter.submit(new Step({ run }, order)));
  }

  #transfer(source: Copy, target: Copy, elements: Intervals, submit: (order: Order) => Step): void {
    const step = submit(mergeOrders([source.orderOf(reading(elements)), target.orderOf(writing(elements))]));
    source.record(step, reading(elements));
    target.record(step, writing(elements));
    target.valid = union(target.valid, elements);
  }
}
