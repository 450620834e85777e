import { FIRST_ALLOCATION_ID } from "../../ptx/addresses.ts";
import { alignUp, type StateSpace } from "../../ptx/types.ts";

/** A stretch of memory that addresses count from: an allocation, a block's shared memory or a thread's stack. */
export class Region {
  readonly space: StateSpace;
  /** The high word of its generic addresses. */
  readonly id: number;
  readonly label: string;
  /** The bytes in bounds. The storage may be longer. */
  size: number;
  bytes: Uint8Array;
  words: Int32Array;
  /** Workers may be using it too. */
  isShared: boolean;

  constructor(space: StateSpace, id: number, label: string, size: number, storage?: ArrayBufferLike) {
    this.space = space;
    this.id = id;
    this.label = label;
    this.size = size;
    this.bytes = new Uint8Array(storage ?? new ArrayBuffer(alignUp(size, 8)));
    this.words = new Int32Array(this.bytes.buffer);
    this.isShared = !(this.bytes.buffer instanceof ArrayBuffer);
  }

  /** Moves it to where workers can reach it. No launch may be running. */
  share(): void {
    if (this.isShared) return;
    const bytes = new Uint8Array(new SharedArrayBuffer(this.bytes.length));
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.words = new Int32Array(bytes.buffer);
    this.isShared = true;
  }

  resize(size: number): void {
    this.size = size;
    if (size <= this.bytes.length) return;
    const bytes = new Uint8Array(alignUp(Math.max(size, 2 * this.bytes.length), 8));
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.words = new Int32Array(bytes.buffer);
  }
}

/**
 * Each block of the device heap is an allocation of its own, so that it has bounds. It takes an id below the host's if
 * one is free, since kernels pack tags into the top bits of pointers, and otherwise one far above.
 */
const FIRST_LOW_ID = 0x100;
const FIRST_HIGH_ID = 0x4000_0000;
const HEAP_GRANULE = 16;
const REMEMBERED_FREES = 4096;

export const isHeapId = (id: number): boolean =>
  id >= FIRST_HIGH_ID || (id >= FIRST_LOW_ID && id < FIRST_ALLOCATION_ID);

/** A context's allocations, by the high word of their addresses. */
export class GlobalMemory {
  readonly regions = new Map<number, Region>();
  /** The labels of the latest allocations to have been freed. */
  readonly freed = new Map<number, string>();
  readonly #limits: { readonly heapBytes: number };
  #heapUsed = 0;
  #heapBlocks = 0;

  constructor(limits: { readonly heapBytes: number }) {
    this.#limits = limits;
  }

  get hasHeapBlocks(): boolean {
    return this.#heapUsed > 0;
  }

  add(region: Region): void {
    this.regions.set(region.id, region);
    this.freed.delete(region.id);
  }

  free(region: Region): void {
    this.regions.delete(region.id);
    this.freed.set(region.id, region.label);
    if (this.freed.size > REMEMBERED_FREES) this.freed.delete(this.freed.keys().next().value as number);
    if (isHeapId(region.id)) this.#heapUsed -= heapCost(region.size);
  }

  /** Undefined when the heap is full. */
  malloc(size: number, label: string): Region | undefined {
    if (this.#heapUsed + heapCost(size) > this.#limits.heapBytes) return undefined;
    this.#heapUsed += heapCost(size);
    const serial = this.#heapBlocks++;
    const low = FIRST_LOW_ID + (serial % (FIRST_ALLOCATION_ID - FIRST_LOW_ID));
    const region = new Region(
      "global",
      this.regions.has(low) ? FIRST_HIGH_ID + (serial % FIRST_HIGH_ID) : low,
      label,
      size,
    );
    this.add(region);
    return region;
  }
}

const heapCost = (size: number): number => alignUp(Math.max(size, 1), HEAP_GRANULE);
