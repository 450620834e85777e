/** Keeps the copies of one datum coherent, element by element, and orders the steps that touch each. */
import type { ArrayType, Context, DeviceArray, TypedArray } from "../index.ts";
import { type Command, CommandList } from "./commands.ts";
import { type Footprint, History } from "./history.ts";
import { combsOf, difference, hull, type Intervals, intersection, interval, NONE, union } from "./intervals.ts";
import { type Order, Step, unordered } from "./step.ts";
import type { Submitter } from "./submitter.ts";
import { download, regionOf, upload, type Window } from "./transfers.ts";

export type Location = "host" | Context;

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
  #adopted: DeviceArray | undefined;

  constructor(submitter: Submitter, label: string, type: ArrayType, length: number, initial?: TypedArray) {
    this.#submitter = submitter;
    this.#label = label;
    this.#type = type;
    this.#length = length;
    this.#hostArray = initial;
    if (initial) this.#host.valid = interval(0, length);
  }

  /** Makes an application's array the first copy, as the commands now on its context's queue will leave it. */
  adopt(array: DeviceArray): void {
    const { context } = array;
    const whole = interval(0, this.#length);
    // A view holds no reference of its own, so retiring the copy disposes nothing.
    const window = { queue: this.#submitter.queueOf(context), array: array.subarray(), first: 0, partials: new Map() };
    const copy = new DeviceCopy(window, whole);
    this.#adopted = array.retain();
    const ready = context.queue.marker({ label: `adopt ${this.#label}` });
    copy.record(this.#submitter.submit(new Step({ enqueue: () => ready })), writing(whole));
    copy.valid = whole;
    this.#devices.set(context, copy);
  }

  /** Where the array that it wraps lies. */
  get home(): Location {
    return this.#adopted?.context ?? "host";
  }

  get hostArray(): TypedArray {
    this.#hostArray ??= new this.#type(this.#length);
    return this.#hostArray;
  }

  /** After `acquire`. */
  windowOn(context: Context): Window {
    return (this.#devices.get(context) as DeviceCopy).window;
  }

  /** Makes room for all of the datum, and fetches nothing. */
  arrayOn(context: Context): DeviceArray {
    return this.#reserve(context, interval(0, this.#length)).window.array;
  }

  /** Makes room for a footprint, fetches what it reads, and adds to `order`. The datum's value does not change. */
  acquire(location: Location, footprint: Footprint, order: Order): void {
    if (location === "host") {
      this.#fetchToHost(footprint.reads);
      this.#host.constrain(order, footprint);
      return;
    }
    const copy = this.#reserve(location, union(footprint.reads, footprint.writes));
    this.#fetchToDevice(copy, footprint.reads);
    copy.constrain(order, footprint);
  }

  /** Notes the step that an acquired footprint was for. What it writes goes stale everywhere else. */
  commit(location: Location, footprint: Footprint, step: Step): void {
    const copy = location === "host" ? this.#host : (this.#devices.get(location) as DeviceCopy);
    copy.record(step, footprint);
    if (footprint.writes.length === 0) return;
    const update = (other: Copy): void => {
      other.valid = (other === copy ? union : difference)(other.valid, footprint.writes);
    };
    update(this.#host);
    this.#devices.forEach(update);
  }

  /** Gives back the device memory once nothing uses it. Returns the steps to wait for. */
  free(): Step[] {
    const retirements = [...this.#devices.values()].map((copy) => this.#retire(copy));
    this.#devices.clear();
    return [...retirements, ...this.#host.holders.list()];
  }

  #retire({ window, holders }: DeviceCopy): Step {
    const run = (): void => {
      for (const array of [window.array, ...window.partials.values()]) array.dispose();
      if (window.queue.context === this.home) this.#adopted?.release();
    };
    return this.#submitter.submit(new Step({ run }, { needs: [], follows: holders.list() }));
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
    const commands = new CommandList(context, `widen ${this.#label}`, () => moves, false);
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
    const order = unordered();
    source.constrain(order, reading(elements));
    target.constrain(order, writing(elements));
    const step = submit(order);
    source.record(step, reading(elements));
    target.record(step, writing(elements));
    target.valid = union(target.valid, elements);
  }
}
