/** Arithmetic with one right answer. Each function emits instructions and returns the register that holds the result. */
import { classOfSpecial, compareSpecials, specialLeaf } from "./special-floats.ts";
import { Level, type Width, type Writer } from "./writer.ts";

const edges = [0n, 1n, 2n, 3n, 4n, 7n, 8n, 16n, 31n, 32n, 33n, 63n, 64n, 255n, 256n, 0xffffn, -1n, -2n, -4n, -256n];

export function constant({ random }: Writer, width: Width): string {
  const top = 1n << BigInt(width - 1);
  const bits = random.choose<bigint>(
    [5, () => random.pick(edges)],
    [2, () => random.pick([top, top - 1n, 0x7fffffffn, 0x80000000n, 0xffffffffn, 1n << 32n, -1n << 32n])],
    [1, () => (1n << BigInt(random.below(width))) - BigInt(random.below(2))],
    [2, () => (BigInt(random.word()) << 32n) | BigInt(random.word())],
  );
  return `0x${BigInt.asUintN(width, bits).toString(16)}`;
}

const leaves = [
  "%r0 %r1 %r2 %r3 %r0 %r1 %r2 %r3 %thread %lane %x %u0 %w",
  "%w %w %warp %u0",
  "%u0 %u1 %u0 %u1 %block %seed",
];

function leaf(w: Writer, width: Width, level: Level): string {
  if (width === 64 && level === Level.thread && w.random.chance(0.6)) return w.random.oneOf("%d0 %d1");
  const counters = w.counters.filter((counter) => counter.level >= level);
  const word =
    counters.length > 0 && w.random.chance(0.5) ? w.random.pick(counters).name : w.random.oneOf(leaves[level]);
  return width === 32 ? word : w.compute(width, `cvt.u${width}.${w.random.oneOf("u32 s32")}`, word);
}

export function integer(w: Writer, width: Width, level: Level = Level.thread, depth = w.random.below(4)): string {
  if (depth === 0) return leaf(w, width, level);
  const { random, features } = w;
  const type = `${random.oneOf("u s")}${width}`;
  const deep = (of: Width = width): string => integer(w, of, level, depth - 1);
  const other = (of: Width = width): string =>
    random.chance(0.5) ? constant(w, of) : integer(w, of, level, random.below(depth));
  const amount = (): string | number =>
    random.chance(0.7)
      ? random.below(width + 2)
      : w.compute(32, "and.b32", leaf(w, 32, level), random.pick([7, 31, 127]));
  const op = (mnemonic: string, ...operands: (string | number)[]): string => w.compute(width, mnemonic, ...operands);
  const half = (width / 2) as Width;
  const from = random.pick<Width>(features.wide ? [16, 32, 64] : [16, 32]);
  const sign = random.oneOf("u s");
  return random.choose(
    [8, () => op(`${random.oneOf("add add sub sub mul.lo min max")}.${type}`, deep(), other())],
    [1, () => op(`sub.${type}`, other(), deep())],
    [6, () => op(`${random.oneOf("and and or xor")}.b${width}`, deep(), other())],
    [5, () => op(random.pick([`shl.b${width}`, `shr.${type}`, `shr.${type}`]), deep(), amount())],
    [1, () => op(random.pick([`not.b${width}`, `neg.s${width}`]), deep())],
    [width > 16 && 1, () => op(`abs.s${width}`, deep())],
    [2, () => op(`mad.lo.${type}`, deep(), other(), other())],
    [1, () => op(`mul.hi.${type}`, deep(), other())],
    [width > 16 && 3, () => op(`mul.wide.${sign}${half}`, deep(half), other(half))],
    [3, () => op(`selp.b${width}`, other(), other(), predicate(w, level, depth - 1))],
    [from !== width && 6, () => op(`cvt.${type}.${sign}${from}`, deep(from))],
    [1, () => op(`cvt.${type}.${sign}8`, deep())],
    [width > 16 && 1, () => op(`bfe.${type}`, deep(), random.below(width), random.below(width))],
    [width > 16 && 1, () => op(`bfi.b${width}`, deep(), other(), random.below(width), random.below(width))],
    [width > 16 && 1, () => op(`mov.b${width}`, `{${deep(half)}, ${leaf(w, half, level)}}`)],
    [width === 32 && 1, () => op(`${random.oneOf("popc clz")}.b${Math.max(from, 32)}`, deep(from === 64 ? 64 : 32))],
    [width === 32 && 1, () => op("prmt.b32", deep(), other(), random.below(0x10000))],
    [
      width === 32 && 1,
      () => op(`shf.${random.oneOf("l r")}.${random.oneOf("wrap clamp")}.b32`, deep(), other(), amount()),
    ],
    [width === 32 && features.floats && 2, () => throughFloats(w, level)],
    [width === 32 && features.specialFloats && 8, () => classOfSpecial(w, level)],
    [features.division && 4, () => op(`${random.oneOf("div rem")}.${type}`, deep(), divisor(w, width, other()))],
  );
}

/** Neither zero nor, as the quotient could overflow, -1. */
function divisor(w: Writer, width: Width, bits: string): string {
  if (w.random.chance(0.4)) return w.random.oneOf("1 2 3 7 10 16 32 1000");
  return w.compute(width, `or.b${width}`, w.compute(width, `and.b${width}`, bits, -3), 1);
}

/** Quarters of small whole numbers, on which `f32` arithmetic is exact. A compiler can tell the bounds of some. */
function smallFloat(w: Writer, level: Level): string {
  const { random } = w;
  const small = (): string => {
    const sign = random.oneOf("s u");
    const narrowed = w.compute(32, `shr.${sign}32`, leaf(w, 32, level), random.pick([22, 22, 29, 31]));
    return w.compute(32, `cvt.rn.f32.${sign}32`, narrowed);
  };
  const operand = (): string => (random.chance(0.4) ? random.oneOf("1.0 -1.0 3.0 -7.0 8.0") : small());
  const mnemonic = random.oneOf("add sub mul min max fma.rn");
  const result = w.compute(32, `${mnemonic}.f32`, small(), operand(), ...(mnemonic === "fma.rn" ? [operand()] : []));
  const quarter = w.compute(32, "mul.f32", result, "0.25");
  return random.chance(0.3) ? w.compute(32, `${random.oneOf("abs neg")}.f32`, quarter) : quarter;
}

const throughFloats = (w: Writer, level: Level): string =>
  w.compute(32, `cvt.${w.random.oneOf("rzi rni rmi rpi")}.s32.f32`, smallFloat(w, level));

function compareFloats(w: Writer, level: Level): string {
  const { random } = w;
  const other = random.chance(0.7) ? random.oneOf("0.0 0.25 -0.25 1.0 2.0 -2.0 3.75 0f7F800000") : smallFloat(w, level);
  return w.compute("pred", `setp.${random.oneOf("lt le gt ge eq ne ltu geu neu")}.f32`, smallFloat(w, level), other);
}

export function predicate(w: Writer, level: Level, depth = w.random.below(2)): string {
  const { random } = w;
  const width = random.pick<Width>(w.features.wide ? [16, 32, 32, 64] : [32]);
  const test = `setp.${random.oneOf("lt le gt ge lt ge eq ne")}.${random.oneOf("u s")}`;
  const value = (of: Width): string => integer(w, of, level, depth);
  const compare = (mnemonic: string, ...operands: (string | number)[]): string =>
    w.compute("pred", mnemonic, ...operands);
  const boundary = (): number => Math.min(random.pick([0, 1, 16, 31, 32, 33, 63, 64, 96]), w.threads);
  return random.choose(
    [4, () => compare("setp.ne.u32", w.compute(32, "and.b32", value(32), 1 << random.below(12)), 0)],
    [3, () => compare(test + width, value(width), value(width))],
    [2, () => compare(test + width, value(width), constant(w, width))],
    [w.features.floats && 3, () => compareFloats(w, level)],
    [w.features.specialFloats && 2, () => compareSpecials(w, level)],
    [level === Level.thread && 3, () => compare(`${test}32`, random.oneOf("%thread %x %lane"), boundary())],
    [level === Level.thread && 1, () => random.oneOf("%p0 %p1")],
    [level === Level.warp && 2, () => compare("setp.lt.u32", "%thread", 32 * (1 + random.below(3)))],
    [1, () => compare(`${random.oneOf("and or xor")}.pred`, predicate(w, level, 0), predicate(w, level, 0))],
  );
}

function double(w: Writer, depth = 1 + w.random.below(2)): string {
  const { random } = w;
  const rounding = random.oneOf("rn rn rn rz rm rp");
  const deep = (): string => double(w, depth - 1);
  return random.choose(
    [depth === 0 && 2, () => "%f"],
    [
      depth === 0 && 1,
      () => w.compute(64, `cvt.${rounding}.f64.${random.oneOf("s64 u64")}`, leaf(w, 64, Level.thread)),
    ],
    [depth === 0 && 2, () => w.compute(64, "cvt.rn.f64.s32", leaf(w, 32, Level.thread))],
    [depth === 0 && w.features.specialFloats && 3, () => w.compute(64, "cvt.f64.f32", specialLeaf(w, Level.thread))],
    [depth > 0 && 6, () => w.compute(64, `${random.oneOf("add sub mul div")}.${rounding}.f64`, deep(), deep())],
    [depth > 0 && 1, () => w.compute(64, `fma.${rounding}.f64`, deep(), deep(), deep())],
    [depth > 0 && 2, () => w.compute(64, `${random.oneOf("abs neg sqrt.rn cvt.rni.f64")}.f64`, deep())],
  );
}

/** Folds a value into one of the registers that live through the program. */
export function keep(w: Writer, width: Width, value: string): void {
  if (width === 16) {
    keep(w, 32, w.compute(32, `cvt.u32.${w.random.oneOf("u16 s16")}`, value));
    return;
  }
  const target = w.random.oneOf(width === 64 ? "%d0 %d1" : "%r0 %r1 %r2 %r3");
  if (w.random.chance(0.15)) w.emit(`mov.b${width} ${target}, ${value};`);
  else w.emit(`${w.random.oneOf("add.u sub.u xor.b")}${width} ${target}, ${value}, ${target};`);
}

export const keepPredicate = (w: Writer, value: string): void =>
  keep(w, 32, w.compute(32, "selp.b32", 0x9e37, 5, value));

/** Assigns to registers that only as many threads as come here together may disagree on. */
export function assign(w: Writer, level: Level): void {
  const { random, features } = w;
  const width = random.pick<Width>(features.wide ? [16, 32, 32, 64, 64] : [16, 32, 32, 32]);
  const mix = (target: string, from: Level): void =>
    w.emit(`mad.lo.u32 ${target}, ${target}, 0x2c1b3c6d, ${integer(w, 32, from)};`);
  random.choose(
    [8, () => keep(w, width, integer(w, width, Level.thread, 1 + random.below(3)))],
    [level >= Level.warp && 1, () => mix("%w", Level.warp)],
    [level === Level.block && 2, () => mix(random.oneOf("%u0 %u1"), Level.block)],
    [1, () => w.emit(`not.pred ${random.oneOf("%p0 %p1")}, ${predicate(w, Level.thread)};`)],
    [1, () => w.emit(`@${predicate(w, Level.thread)} add.u32 %r${random.below(4)}, ${integer(w, 32)}, 77;`)],
    [1, () => w.emit(`mov.b32 %spare, %r0;`, "mov.b32 %r0, %r1;", "mov.b32 %r1, %r2;", "mov.b32 %r2, %spare;")],
    [features.wide && 1, () => w.emit(`add.cc.u32 %r0, %r0, ${integer(w, 32)};`, "addc.u32 %r3, %r3, %r1;")],
    [features.specialFloats && 6, () => keep(w, 32, classOfSpecial(w, Level.thread))],
    [features.doubles && 4, () => assignDouble(w)],
  );
}

/** A NaN's payload is not defined, so none is kept. */
function assignDouble(w: Writer): void {
  const value = double(w);
  w.emit(`selp.f64 %f, ${value}, 0d3FF8000000000000, ${w.compute("pred", "setp.num.f64", value, value)};`);
  keep(w, 64, w.random.chance(0.7) ? "%f" : w.compute(64, "cvt.rzi.s64.f64", "%f"));
}
