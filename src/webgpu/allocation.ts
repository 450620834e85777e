import { alignUp } from "../ptx/types.ts";
import type { Allocation, AllocationRequest } from "../runtime/backend.ts";
import type { FreeRanges } from "./free-ranges.ts";

/** A `GPUBuffer` that holds allocations. */
export interface BackingStore {
  /** What the pointer table calls it. */
  readonly number: number;
  readonly buffer: GPUBuffer;
  /** `deferred` stands in for the buffers of allocations that are not placed yet. It is planned with, and never bound. */
  readonly kind: "slab" | "own" | "adopted" | "deferred";
  readonly free?: FreeRanges;
  /** One for each allocation in it that the device may still use, and for each unfinished launch that binds it whole. */
  pins: number;
  exposedAllocations: number;
  pending?: Promise<void>;
  error?: Error;
}

export const boundBytes = (bytes: number): number => alignUp(Math.max(bytes, 1), 16);

let nextSerial = 0;

export class GpuAllocation implements Allocation {
  /** Stands for it in its present place. Unlike its id, never used again. */
  serial = nextSerial++;
  readonly id: number;
  readonly bytes: number;
  readonly label: string;
  binding: Required<GPUBufferBinding>;
  place: (() => void) | undefined;
  /** A kernel may hold its address, so the pointer table lists it. A pointer that strays into any other faults. */
  isListed = false;
  /** A kernel may have stored its distance from another allocation, so any index into it may lead outside. */
  hasStoredDistance = false;
  #exposed = false;

  constructor(
    private readonly memory: {
      countExposed(store: BackingStore, change: number): void;
      list(allocation: GpuAllocation): void;
    },
    public store: BackingStore,
    offset: number,
    { id, bytes, label }: AllocationRequest,
  ) {
    this.id = id;
    this.bytes = bytes;
    this.label = label;
    this.binding = { buffer: store.buffer, offset, size: boundBytes(bytes) };
  }

  get offset(): number {
    return this.binding.offset;
  }

  get pending(): Promise<void> | undefined {
    return this.store.pending;
  }

  get error(): Error | undefined {
    return this.store.error;
  }

  get exposed(): boolean {
    return this.#exposed;
  }

  set exposed(exposed: boolean) {
    if (exposed !== this.#exposed) this.memory.countExposed(this.store, exposed ? 1 : -1);
    this.#exposed = exposed;
    if (exposed && !this.isListed) this.memory.list(this);
  }

  moveTo(store: BackingStore, offset: number): void {
    const { exposed } = this;
    this.exposed = false;
    this.serial = nextSerial++;
    this.store = store;
    this.binding = { buffer: store.buffer, offset, size: this.binding.size };
    this.exposed = exposed;
  }
}
