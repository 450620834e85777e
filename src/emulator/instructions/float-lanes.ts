/** Moves floats of any format between columns and plain numbers. */
import type { ScalarType } from "../../ptx/types.ts";
import type { Warp } from "../machine/state.ts";
import {
  BF16,
  decodeFloat,
  E4M3,
  E5M2,
  encodeFloat,
  F16,
  F32,
  F64,
  type Format,
  flushed,
  type Rounding,
  TF32,
} from "../numbers/formats.ts";
import type { Decoder } from "./decoder.ts";

const formats: Readonly<Record<string, Format>> = {
  f16: F16,
  bf16: BF16,
  tf32: TF32,
  f32: F32,
  f64: F64,
  e4m3: E4M3,
  e5m2: E5M2,
};

/** Of a packed type, the format of each part. */
export const formatOf = (type: string): Format => formats[type.replace("x2", "")];

/** The bit at which each float of a value starts. */
export const shiftsOf = (type: ScalarType): number[] => (type.endsWith("x2") ? [0, formatOf(type).bits] : [0]);

export const roundingOf = (x: Decoder): Rounding =>
  (x.modifiers.find((modifier) => /^r[nzmp]i?$/.test(modifier))?.replace("i", "") as Rounding) ?? "rn";

/** The one NaN that NVIDIA's hardware makes in single precision. */
export const SINGLE_NAN = 0x7fff_ffff;

/** A number for each lane. Doubles pass through `words`, so that the payload of a NaN is kept. */
export class FloatLanes {
  readonly values = new Float64Array(32);
  readonly words = new Int32Array(this.values.buffer);

  load({ words: r, floats }: Warp, column: number, format: Format, shift = 0, flushes = false): Float64Array {
    const { values, words } = this;
    if (format === F64) {
      for (let l = 0; l < 32; l++) {
        words[2 * l] = r[column + l];
        words[2 * l + 1] = r[column + l + 32];
      }
    } else if (format === F32) {
      for (let l = 0; l < 32; l++) values[l] = floats[column + l];
    } else {
      for (let l = 0; l < 32; l++) values[l] = decodeFloat(format, r[column + l] >> shift);
    }
    if (flushes) for (let l = 0; l < 32; l++) values[l] = flushed(format, values[l]);
    return values;
  }

  /** The values must already be rounded to the format. A narrow one leaves the register's other bits alone. */
  store({ words: r, floats }: Warp, mask: number, column: number, format: Format, shift = 0): void {
    const { values, words } = this;
    const field = (-1 >>> (32 - format.bits)) << shift;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      if (format === F64) {
        r[column + l] = words[2 * l];
        r[column + l + 32] = words[2 * l + 1];
      } else if (format !== F32) {
        r[column + l] = (r[column + l] & ~field) | (encodeFloat(format, values[l]) << shift);
      } else if (Number.isNaN(values[l])) {
        r[column + l] = SINGLE_NAN;
      } else {
        floats[column + l] = values[l];
      }
    }
  }
}

/** Steps never overlap in time, so they all share these. */
export const sources = [new FloatLanes(), new FloatLanes(), new FloatLanes()];
export const results = new FloatLanes();

/** What `.ftz`, `.sat` and `.relu` do to a rounded result, if the instruction has any of them. */
export function finisherOf(x: Decoder, format: Format, flushes: boolean): ((value: number) => number) | undefined {
  const [saturates, rectifies] = [x.has("sat"), x.has("relu")];
  if (!flushes && !saturates && !rectifies) return undefined;
  return (value) => {
    const kept = flushes ? flushed(format, value) : value;
    if (saturates) return kept > 0 ? Math.min(kept, 1) : 0;
    return rectifies && kept <= 0 ? 0 : kept;
  };
}
