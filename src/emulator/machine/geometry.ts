import type { Dim3 } from "../../ptx/types.ts";

export const volume = ([x, y, z]: Dim3): number => x * y * z;

/** The place of the block or thread with this number. x varies fastest. */
export const coordinatesOf = (index: number, [width, height]: Dim3): Dim3 => [
  index % width,
  Math.floor(index / width) % height,
  Math.floor(index / width / height),
];
