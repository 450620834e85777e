/** A stretch of memory that becomes one WGSL array. Passes share these objects, and fill in how each is used. */
export interface Region {
  /** `table` stands for every allocation at once, reached through the allocation table; `system` is our own. */
  readonly kind: "allocation" | "table" | "shared" | "system" | "local" | "param";
  readonly name: string;
  /** For `allocation`: its number in the variant, and the offset of a pointer to it in the argument block. */
  readonly allocation: number;
  readonly pointerOffset: number;
  /** Zero where only the binding knows. */
  bytes: number;
  /** Words in an element: 1, 2 or 4. */
  width: number;
  float: boolean;
  atomic: boolean;
  /** In a uniform buffer, which GPUs cache as they do CUDA's constant memory. */
  uniform: boolean;
  used: boolean;
  written: boolean;
  /** Bound as `read_write`, which a writer elsewhere in the same `GPUBuffer` forces too. */
  writable: boolean;
  /** Its first word within the block's scratch slot, where it does not fit its own address space. */
  spilledAt: number | undefined;
}

export function createRegion(kind: Region["kind"], name: string, allocation = -1, pointerOffset = -1): Region {
  return {
    kind,
    name,
    allocation,
    pointerOffset,
    bytes: 0,
    width: 1,
    float: false,
    atomic: false,
    uniform: false,
    used: false,
    written: false,
    writable: false,
    spilledAt: undefined,
  };
}

export const isGlobal = (region: Region): boolean => region.kind === "allocation" || region.kind === "table";
