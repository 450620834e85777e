import type { Dim3 } from "../../ptx/types.ts";
import { UsageError } from "../../runtime/errors.ts";

export const volume = ([x, y, z]: Dim3): number => x * y * z;

/** The place of the block or thread with this number. x varies fastest. */
export const coordinatesOf = (index: number, [width, height]: Dim3): Dim3 => [
  index % width,
  Math.floor(index / width) % height,
  Math.floor(index / width / height),
];

/** The number of the block or thread at coordinates that a user gave. */
export function indexOf(what: "block" | "thread", [x, y = 0, z = 0]: readonly number[], size: Dim3): number {
  if (![x, y, z].every((index, axis) => Number.isInteger(index) && index >= 0 && index < size[axis])) {
    const within = what === "block" ? "grid" : "block";
    throw new UsageError(`there is no ${what} (${x}, ${y}, ${z}) in a ${within} of ${size.join(" x ")}`);
  }
  return x + size[0] * (y + size[1] * z);
}
