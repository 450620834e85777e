/** Moves sets of elements between a whole array on the host and a window of it on a device. */
import type { DeviceArray, DeviceEvent, DeviceMemory, Queue, TypedArray } from "../index.ts";
import { type Comb, combsOf, type Intervals } from "./intervals.ts";
import { bytesOf } from "./plain-data.ts";

/** The elements from `first` on that one device has room for. */
export interface Window {
  readonly queue: Queue;
  readonly array: DeviceArray;
  readonly first: number;
  /** Scratch memory of the reductions into it. They run one after another, so each can use that of the last. */
  readonly partials: Map<string, DeviceArray<Uint8Array>>;
}

export interface Traffic {
  /** Copies between the host and a device. Data goes from one device to another in two. */
  transfers: number;
  bytesMoved: number;
}

export const regionOf = ({ array, first }: Window, { begin, width, count, pitch }: Comb): DeviceMemory =>
  array.region({ offset: begin - first, width, height: count, rowPitch: pitch });

function toothOf(host: TypedArray, { begin, width, pitch }: Comb, tooth: number): Uint8Array {
  const size = host.BYTES_PER_ELEMENT;
  return new Uint8Array(host.buffer, host.byteOffset + (begin + tooth * pitch) * size, width * size);
}

function pack(host: TypedArray, comb: Comb): Uint8Array {
  if (comb.count === 1) return toothOf(host, comb, 0);
  const toothBytes = comb.width * host.BYTES_PER_ELEMENT;
  const packed = new Uint8Array(comb.count * toothBytes);
  for (let tooth = 0; tooth < comb.count; tooth++) packed.set(toothOf(host, comb, tooth), tooth * toothBytes);
  return packed;
}

function unpack(host: TypedArray, comb: Comb, packed: Uint8Array): void {
  const toothBytes = comb.width * host.BYTES_PER_ELEMENT;
  for (let tooth = 0; tooth < comb.count; tooth++) {
    toothOf(host, comb, tooth).set(packed.subarray(tooth * toothBytes, (tooth + 1) * toothBytes));
  }
}

function countedRegions(window: Window, elements: Intervals, traffic: Traffic): [Comb, DeviceMemory][] {
  return combsOf(elements).map((comb) => {
    const region = regionOf(window, comb);
    traffic.transfers++;
    traffic.bytesMoved += region.byteLength;
    return [comb, region];
  });
}

export function upload(window: Window, host: TypedArray, elements: Intervals, traffic: Traffic): DeviceEvent {
  const { queue } = window;
  const events = countedRegions(window, elements, traffic).map(([comb, region]) =>
    queue.write(region, pack(host, comb)),
  );
  return events.length === 1 ? events[0] : queue.marker({ waitFor: events });
}

/** Leaves `host` as it was if it fails. */
export async function download(
  window: Window,
  host: TypedArray,
  elements: Intervals,
  traffic: Traffic,
  waitFor: DeviceEvent[] = [],
): Promise<void> {
  const regions = countedRegions(window, elements, traffic);
  const pieces = await Promise.all(regions.map(([, region]) => window.queue.read(region, { waitFor })));
  for (const [index, [comb]] of regions.entries()) unpack(host, comb, bytesOf(pieces[index]));
}
