import type { Allocation } from "./backend.ts";

/** `depth` slices of `height` rows of `width` bytes. Rows never overlap, and contiguous bytes are always one row. */
export interface ByteRange {
  readonly allocation: Allocation;
  readonly offset: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export function linearRange(allocation: Allocation, offset: number, bytes: number): ByteRange {
  return { allocation, offset, width: bytes, height: 1, depth: 1, rowPitch: bytes, slicePitch: bytes };
}

type Shape = Omit<ByteRange, "allocation">;

export const packedBytes = ({ width, height, depth }: Shape): number => width * height * depth;

/** From the first byte to the last, gaps included. */
export const spannedBytes = ({ width, height, depth, rowPitch, slicePitch }: Shape): number =>
  width * height * depth === 0 ? 0 : (depth - 1) * slicePitch + (height - 1) * rowPitch + width;

/** Calls `visit` with each row's offset in the allocation and its offset among the packed bytes. */
export function forEachRow(range: Shape, visit: (offset: number, packedOffset: number) => void): void {
  for (let z = 0; z < range.depth; z++) {
    for (let y = 0; y < range.height; y++) {
      visit(range.offset + z * range.slicePitch + y * range.rowPitch, (z * range.height + y) * range.width);
    }
  }
}

/** Packs the range's bytes out of `memory`, the whole of its allocation. */
export function gather(
  memory: Uint8Array,
  range: Shape,
  packed: Uint8Array = new Uint8Array(packedBytes(range)),
): Uint8Array {
  forEachRow(range, (offset, at) => packed.set(memory.subarray(offset, offset + range.width), at));
  return packed;
}

/** The reverse of `gather`. */
export function scatter(memory: Uint8Array, range: Shape, packed: Uint8Array): void {
  forEachRow(range, (offset, at) => memory.set(packed.subarray(at, at + range.width), offset));
}

export function repeatPattern(pattern: Uint8Array, bytes: number): Uint8Array {
  const result = new Uint8Array(bytes);
  result.set(pattern.subarray(0, bytes));
  for (let filled = pattern.length; filled < bytes; filled *= 2) result.copyWithin(filled, 0, filled);
  return result;
}
