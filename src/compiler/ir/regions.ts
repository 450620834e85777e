import { LOCAL_WINDOW, PARAM_WINDOW, SHARED_WINDOW } from "../../ptx/addresses.ts";

/** A stretch of memory that an access can be tied to. */
export interface Region {
  /** `table` stands for every allocation at once, reached through the allocation table; `system` is our own. */
  readonly kind: "allocation" | "table" | "shared" | "system" | "local" | "param";
  readonly name: string;
  /** Zero where only the binding knows. */
  readonly bytes: number;
  /** For `allocation`: its number in the variant, and the offset of a pointer to it in the argument block. */
  readonly allocation: number;
  readonly pointerOffset: number;
  /** For `allocation`, and for one slab of the `table`: the variant's number for its `GPUBuffer`. */
  readonly buffer: number;
}

export const createRegion = (kind: Region["kind"], name: string, bytes = 0): Region => ({
  kind,
  name,
  bytes,
  allocation: -1,
  pointerOffset: -1,
  buffer: -1,
});

export const isGlobal = ({ kind }: Region): boolean => kind === "allocation" || kind === "table";

/** The high word of a generic address in each space that has a window. */
export const windowIds = { shared: SHARED_WINDOW, local: LOCAL_WINDOW, param: PARAM_WINDOW } as const;

/** The WGSL array that holds a region. `planArrays` chooses it, from how the kernel uses the region. */
export interface MemoryArray {
  readonly region: Region;
  /** GPUs cache a `uniform` buffer as they do CUDA's constant memory. `scratch` holds what fits nowhere else. */
  readonly home: "storage" | "uniform" | "workgroup" | "private" | "arguments" | "scratch";
  /** Zero where only the binding knows. */
  readonly bytes: number;
  /** Words in an element: 1, 2 or 4. */
  readonly width: number;
  readonly float: boolean;
  /** If its elements are made of `f16`s, how many each has: 1, 2 or 4. Otherwise zero. */
  readonly halves: number;
  readonly atomic: boolean;
  /** Its atomics are `i32`, so that their minimum and maximum are signed. */
  readonly signed: boolean;
  /** Its accesses take part in fences between blocks. */
  readonly coherent: boolean;
  /** Its atomics take a lock, as the device has no compare-and-swap. */
  readonly locked: boolean;
  readonly written: boolean;
  /** The kernel only stores to it, so no thread can see a word in the middle of a change. */
  readonly unread?: boolean;
  /** Bound as `read_write`, which a writer elsewhere in the same `GPUBuffer` forces too. */
  readonly writable: boolean;
  /** In `scratch`: the words that it takes of the block's slot. */
  readonly slot?: { readonly start: number; readonly end: number };
}

/** A writable array of plain words. */
export const plainArray = (region: Region, home: MemoryArray["home"]): MemoryArray => ({
  region,
  home,
  bytes: region.bytes,
  width: 1,
  float: false,
  halves: 0,
  atomic: false,
  signed: false,
  coherent: false,
  locked: false,
  written: true,
  writable: true,
});

/** Where lanes publish words for each other: a row of a word a thread for each, then rows that tell who is there. */
export interface Exchange {
  readonly array: MemoryArray;
  readonly wordRows: number;
  readonly rows: number;
  /** With two banks used in turn, a warp operation needs one barrier rather than two. */
  readonly banks: number;
}

export interface MemoryPlan {
  /** For each region that the kernel uses. */
  readonly arrays: ReadonlyMap<Region, MemoryArray>;
  /** The buffers behind the `table` region. */
  readonly slabs: readonly MemoryArray[];
  readonly exchange: Exchange | undefined;
  /** How much of each block's scratch slot these take. */
  readonly scratchWords: number;
}

/** The same array, at word `start` of the block's scratch slot. */
export const inScratch = (array: MemoryArray, start: number, bytes = array.bytes): MemoryArray => ({
  ...array,
  home: "scratch",
  signed: false,
  slot: { start, end: start + 4 * Math.ceil(Math.max(bytes, 4) / 16) },
});
