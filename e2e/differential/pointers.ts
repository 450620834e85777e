/**
 * Pointers that are taken apart and put together again. Each form gives back one of the two addresses that it is handed,
 * whatever their bits are, so long as they are 16-byte aligned and below 2^48.
 */
import { integer, predicate } from "./expressions.ts";
import { Level, type Scope, type Writer } from "./writer.ts";

/** `first` or `second`, by integer arithmetic on both. */
function blend(w: Writer, first: string, second: string): string {
  const wide = (mnemonic: string, ...operands: (string | number)[]): string => w.compute(64, mnemonic, ...operands);
  const chosen = (ifSecond: number): string => wide("selp.b64", ifSecond, 0, predicate(w, Level.thread));
  const gap = (): string => wide("sub.s64", second, first);
  const masked = (): string => {
    const mask = chosen(-1);
    return wide("or.b64", wide("and.b64", second, mask), wide("and.b64", first, wide("not.b64", mask)));
  };
  const weighted = (): string => {
    const weight = chosen(1);
    return wide("mad.lo.s64", second, weight, wide("mul.lo.s64", first, wide("sub.s64", 1, weight)));
  };
  const withCarry = (): string => {
    const [[low, high], [gapLow, gapHigh]] = [halvesOf(w, first), halvesOf(w, gap())];
    return wide(
      "mov.b64",
      `{${w.compute(32, "add.cc.u32", low, gapLow)}, ${w.compute(32, "addc.u32", high, gapHigh)}}`,
    );
  };
  return w.random.choose(
    [2, () => wide("mad.lo.s64", gap(), chosen(1), first)],
    [2, () => wide("mad.lo.s64", wide("shr.s64", gap(), 4), chosen(16), first)],
    [2, () => wide("xor.b64", first, wide("and.b64", wide("xor.b64", first, second), chosen(-1)))],
    [1, () => wide("sub.s64", wide("add.s64", first, second), w.random.pick([first, second]))],
    [1, () => wide("add.s64", wide("add.s64", wide("add.s64", wide("not.b64", first), second), 1), first)],
    [1, () => wide("sub.s64", first, wide("neg.s64", gap()))],
    [1, () => wide(w.random.oneOf("min.u64 max.s64"), first, first)],
    [1, masked],
    [1, weighted],
    [1, withCarry],
    [w.features.division && 1, () => wide("mad.lo.s64", wide("div.s64", gap(), 16), 16, first)],
  );
}

function halvesOf(w: Writer, bits: string): string[] {
  const halves = [w.temporary(32), w.temporary(32)];
  w.emit(`mov.b64 {${halves.join(", ")}}, ${bits};`);
  return halves;
}

/** Puts a tag above or below an address, and takes it off again. */
function tagged(w: Writer, pointer: string): string {
  const wide = (mnemonic: string, ...operands: (string | number)[]): string => w.compute(64, mnemonic, ...operands);
  const tag = wide("cvt.u64.u32", w.compute(32, "and.b32", integer(w, 32, Level.thread, 1), 15));
  const above = (): string => wide("or.b64", pointer, wide("shl.b64", tag, w.random.pick([48, 56, 60])));
  return w.random.choose(
    [1, () => wide("and.b64", above(), "0xffffffffffff")],
    [1, () => wide("shr.u64", wide("shl.b64", above(), 16), 16)],
    [1, () => wide("bfe.u64", above(), 0, 48)],
    [1, () => wide("and.b64", wide("or.b64", pointer, tag), -16)],
    [1, () => wide("shr.u64", wide("mad.lo.u64", pointer, 256, tag), 8)],
  );
}

/** Stores 64 bits in pieces of one size, and loads them in pieces of another. The cell is left as it was. */
function throughMemory(w: Writer, { reading }: Scope, bits: string): string {
  const { random, features } = w;
  const [space, cell] = random.choose(
    [1, () => ["global", "%slot"]],
    [features.local && 1, () => ["local", "%local"]],
    [features.shared && !reading && 1, () => ["shared", "%shared"]],
  );
  const offsetsOf = (size: number): number[] => Array.from({ length: 64 / size }, (_, index) => (index * size) / 8);
  const [stored, loaded] = [0, 1].map(() => random.pick(features.narrow ? [8, 16, 32, 64] : [32, 64]));
  const before = w.compute(64, `ld.${space}.u64`, `[${cell}]`);
  for (const offset of offsetsOf(stored))
    w.emit(`st.${space}.u${stored} [${cell}+${offset}], ${w.compute(64, "shr.u64", bits, 8 * offset)};`);
  const join = random.oneOf("or.b64 add.s64");
  const whole = offsetsOf(loaded)
    .map((offset) =>
      w.compute(64, "shl.b64", w.compute(64, `ld.${space}.u${loaded}`, `[${cell}+${offset}]`), 8 * offset),
    )
    .reduce((sum, piece) => w.compute(64, join, sum, piece));
  w.emit(`st.${space}.u64 [${cell}], ${before};`);
  return whole;
}

/** Each lane shuffles with itself alone, which it may do anywhere. */
function shuffled(w: Writer, bits: string): string {
  const own = w.compute(32, "shl.b32", 1, "%lane");
  const halves = halvesOf(w, bits).map((half) => w.compute(32, "shfl.sync.idx.b32", half, "%lane", 31, own));
  return w.compute(64, "mov.b64", `{${halves.join(", ")}}`);
}

/** One of two addresses, by a way that is hard to trace. */
export function disguise(w: Writer, scope: Scope, first: string, second: string): string {
  const inPieces = (bits: string): string =>
    w.random.choose([3, () => throughMemory(w, scope, bits)], [w.features.warps && 1, () => shuffled(w, bits)]);
  const elements = (): string => w.compute(64, "shr.s64", w.compute(64, "sub.s64", second, first), 4);
  return w.random.choose(
    [5, () => blend(w, first, second)],
    [2, () => tagged(w, first)],
    [2, () => inPieces(first)],
    [2, () => w.compute(64, "mad.lo.s64", inPieces(elements()), 16, first)],
    [1, () => w.compute(64, "xor.b64", first, inPieces(w.compute(64, "xor.b64", first, second)))],
    [1, () => disguise(w, scope, disguise(w, scope, second, first), first)],
  );
}
