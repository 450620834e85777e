/** Compares buffers that were captured from a program, and so have no types. */
import { halfValue } from "../../src/ptx/half-bits.ts";

interface Reading {
  readonly view: (bytes: Uint8Array) => ArrayLike<number>;
  readonly tolerance: number;
}

const readings: readonly Reading[] = [
  { view: ({ buffer, byteOffset, length }) => new Float32Array(buffer, byteOffset, length >> 2), tolerance: 1e-3 },
  { view: ({ buffer, byteOffset, length }) => new Float64Array(buffer, byteOffset, length >> 3), tolerance: 1e-9 },
  {
    view: ({ buffer, byteOffset, length }) =>
      Float32Array.from(new Uint16Array(buffer, byteOffset, length >> 1), (bits) => halfValue("f16", bits)),
    tolerance: 1e-2,
  },
];

function typicalSize(numbers: ArrayLike<number>): number {
  const step = Math.max(1, numbers.length >> 12);
  const sizes = Array.from({ length: numbers.length / step }, (_, at) => Math.abs(numbers[at * step]));
  const sorted = Float64Array.from(sizes.filter((size) => size > 0 && Number.isFinite(size))).sort();
  return sorted[sorted.length >> 1] ?? 1;
}

function areClose(gotBytes: Uint8Array, wantBytes: Uint8Array, { view, tolerance }: Reading): boolean {
  const [got, want] = [view(gotBytes), view(wantBytes)];
  const typical = typicalSize(want);
  // Integers read as floats are tiny, and would all be close.
  if (want.length === 0 || typical < (tolerance > 1e-3 ? 1e-3 : 1e-20) || typical > 1e20) return false;
  for (let at = 0; at < want.length; at++) {
    const isClose = Math.abs(got[at] - want[at]) <= tolerance * (typical + Math.abs(want[at]));
    if (!isClose && !Object.is(got[at], want[at])) return false;
  }
  return true;
}

/** Whether the bytes are equal, or close when read as `f32`, `f64` or `f16`. */
export const agreeUntyped = (got: Uint8Array, want: Uint8Array): boolean =>
  got.length === want.length &&
  (got.every((byte, at) => byte === want[at]) || readings.some((reading) => areClose(got, want, reading)));
