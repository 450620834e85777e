import { bitsOf, isFloat, isSigned } from "../../ptx/types.ts";
import { READ, SILENT, STRONG, WRITE } from "../machine/access-flags.ts";
import { locate, noteAccess } from "../machine/addressing.ts";
import type { Region } from "../machine/memory.ts";
import type { Warp } from "../machine/state.ts";
import { add } from "../numbers/arithmetic.ts";
import { decodeFloat, encodeFloat, F32, F64, flushed, fromWords } from "../numbers/formats.ts";
import { joinWords, splitWords } from "./bigints.ts";
import { extendBits } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { formatOf, SINGLE_NAN, shiftsOf } from "./float-lanes.ts";
import { signBias } from "./integers.ts";
import { HIGH } from "./layout.ts";
import { type Payload, payloadOf, polls, readPart, readPayload, scopeFlags, writePayload } from "./memory.ts";

/** The new value of a cell. Global memory's own adder flushes single-precision denormals; shared memory's does not. */
type Update<T> = (old: T, b: T, c: T, isGlobal: boolean) => T;

const singles = new Float32Array(2);
const singleWords = new Int32Array(singles.buffer);

const addSingle: Update<number> = (old, b, _, isGlobal) => {
  singleWords[0] = old;
  singleWords[1] = b;
  singles[0] = isGlobal ? flushed(F32, flushed(F32, singles[0]) + flushed(F32, singles[1])) : singles[0] + singles[1];
  return Number.isNaN(singles[0]) ? SINGLE_NAN : singleWords[0];
};

function halfUpdate(x: Decoder): Update<number> {
  const format = formatOf(x.type);
  const extreme = x.choose({ min: Math.min, max: Math.max });
  const combine = (a: number, b: number): number =>
    extreme ? (Number.isNaN(a) ? b : Number.isNaN(b) ? a : extreme(a, b)) : add(format, a, b, "rn");
  const shifts = shiftsOf(x.type);
  return (old, b) =>
    shifts.reduce(
      (word, shift) =>
        word |
        (encodeFloat(format, combine(decodeFloat(format, old >> shift), decodeFloat(format, b >> shift))) << shift),
      0,
    );
}

function wordUpdate(x: Decoder): Update<number> {
  if (isFloat(x.type)) return x.type === "f32" ? addSingle : halfUpdate(x);
  const bias = signBias(x.type);
  const unused = 32 - bitsOf(x.type);
  return (
    x.choose<Update<number>>({
      add: (old, b) => old + b,
      and: (old, b) => old & b,
      or: (old, b) => old | b,
      xor: (old, b) => old ^ b,
      min: (old, b) => ((old ^ bias) < (b ^ bias) ? old : b),
      max: (old, b) => ((old ^ bias) > (b ^ bias) ? old : b),
      inc: (old, b) => (old >>> 0 >= b >>> 0 ? 0 : old + 1),
      dec: (old, b) => (old === 0 || old >>> 0 > b >>> 0 ? b : old - 1),
      cas: (old, b, c) => ((old ^ b) << unused === 0 ? c : old),
    }) ?? ((_, b) => b)
  );
}

const double = new Float64Array(1);
const doubleBits = new BigInt64Array(double.buffer);

function longUpdate(x: Decoder): Update<bigint> {
  const toDouble = (bits: bigint): number => fromWords(splitWords(bits)[0], splitWords(bits)[1]);
  const rank = (value: bigint): bigint => (isSigned(x.type) ? value : BigInt.asUintN(64, value));
  if (x.type === "f64") {
    return (old, b) => {
      double[0] = add(F64, toDouble(old), toDouble(b), "rn");
      return doubleBits[0];
    };
  }
  return (
    x.choose<Update<bigint>>({
      add: (old, b) => old + b,
      and: (old, b) => old & b,
      or: (old, b) => old | b,
      xor: (old, b) => old ^ b,
      min: (old, b) => (rank(old) < rank(b) ? old : b),
      max: (old, b) => (rank(old) > rank(b) ? old : b),
      cas: (old, b, c) => (old === b ? c : old),
    }) ?? ((_, b) => b)
  );
}

/** Updates a word or half of one against other workers, and returns what it held. */
function updateWord(region: Region, at: number, bits: number, update: Update<number>, b: number, c: number): number {
  const { words } = region;
  const shift = 8 * (at & 3);
  const field = (-1 >>> (32 - bits)) << shift;
  for (;;) {
    const word = words[at >> 2];
    const old = extendBits(word >> shift, bits, false);
    const updated = (word & ~field) | ((update(old, b, c, region.space === "global") << shift) & field);
    if (!region.isShared) words[at >> 2] = updated;
    if (!region.isShared || Atomics.compareExchange(words, at >> 2, word, updated) === word) return old;
  }
}

function updateLong(region: Region, at: number, update: Update<bigint>, b: bigint, c: bigint): bigint {
  const cell = new BigInt64Array(region.bytes.buffer, at, 1);
  for (;;) {
    const old = cell[0];
    if (Atomics.compareExchange(cell, 0, old, update(old, b, c, true)) === old) return old;
  }
}

/** `SILENT` if memory still holds the old values, as after a failed compare-and-swap. */
function silenceOf({ words, region }: Warp, lane: number, at: number, { columns, partBytes }: Payload): number {
  const isOld = (column: number, part: number): boolean =>
    words[column + lane] === readPart(region, at + part * partBytes, partBytes, false);
  return columns.every(isOld) ? SILENT : 0;
}

/** `atom`, or without a result `red`. */
export const atomic =
  (hasResult: boolean): Decode =>
  (x) => {
    const first = hasResult ? 1 : 0;
    const address = x.address(first);
    const values = payloadOf(x, first + 1, "source");
    const others = x.has("cas") ? payloadOf(x, first + 2, "source") : values;
    const olds = { ...values, columns: values.columns.map(() => x.temporary()) };
    const targets = hasResult ? payloadOf(x, 0, "target").columns : [];
    const flags = READ | WRITE | STRONG | scopeFlags(x);
    const bits = bitsOf(x.type);
    const [ofWord, ofLong, compares] = [wordUpdate(x), longUpdate(x), x.has("cas")];
    if (hasResult) polls(x, [address.low, ...targets]);
    return (warp, mask) => {
      const r = warp.words;
      for (let l = 0; l < 32; l++) {
        if (!((mask >> l) & 1)) continue;
        const at = locate(warp, l, address, values.bytes, flags);
        if (bits <= 32) {
          for (let part = 0; part < values.columns.length; part++) {
            const b = r[values.columns[part] + l];
            const c = r[others.columns[part] + l];
            r[olds.columns[part] + l] = updateWord(warp.region, at + part * values.partBytes, bits, ofWord, b, c);
          }
        } else if (bits === 64) {
          const [b, c] = [values, others].map(({ columns }) =>
            joinWords(r[columns[0] + l], r[columns[0] + HIGH + l], true),
          );
          const old = splitWords(updateLong(warp.region, at, ofLong, b, c));
          r[olds.columns[0] + l] = old[0];
          r[olds.columns[1] + l] = old[1];
        } else {
          // JavaScript has no atomic this wide, so a kernel that uses one runs on one thread.
          readPayload(warp, l, at, olds);
          const matches = values.columns.every((column, word) => r[column + l] === r[olds.columns[word] + l]);
          if (matches || !compares) writePayload(warp, l, at, others);
        }
        for (let part = 0; part < targets.length; part++) r[targets[part] + l] = r[olds.columns[part] + l];
        if (warp.grid.observers.length > 0) noteAccess(warp, l, at, values.bytes, flags | silenceOf(warp, l, at, olds));
      }
    };
  };
