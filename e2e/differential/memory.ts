/**
 * Memory accesses without races. Each thread owns a 16-byte slice of every writable array, and one byte of a packed
 * array. It reads those of others only between barriers.
 */
import { integer, keep, keepPredicate, predicate } from "./expressions.ts";
import { disguise } from "./pointers.ts";
import { Level, type Scope, type Width, type Writer } from "./writer.ts";

export const SLICE_BYTES = 16;
export const TABLE_BYTES = 256;
/** Each 8-byte cell takes one operation only, so the order of threads does not show. */
export const counterOperations = "add.u32 min.s32 max.u32 xor.b32 or.b32 add.u64 max.s64 xor.b64 add.f32".split(" ");

interface Slice {
  readonly space: "global" | "shared" | "local" | "";
  readonly base: string;
}

function ownSlices({ features }: Pick<Writer, "features">): Slice[] {
  const all = [
    { space: "global", base: "%first" },
    { space: "global", base: "%second" },
    { space: "shared", base: "%shared" },
    { space: "local", base: "%local" },
  ] as const;
  return all.filter(({ space, base }) => features[space] || base === "%first");
}

const suffix = ({ space }: Slice): string => space && `.${space}`;

/** An aligned place within `span` bytes of the base, spelled in one of the ways that compilers have. */
function address(w: Writer, { space, base }: Slice, bytes: number, span: number, level: Level = Level.thread): string {
  const { random } = w;
  if (random.chance(0.4)) return `[${base}+${bytes * random.below(span / bytes)}]`;
  const index = w.compute(32, "and.b32", integer(w, 32, level, random.below(2)), span / bytes - 1);
  const bias = random.pick([0, 0, 1, -3, 1000]);
  const biased = w.compute(32, "add.s32", index, bias);
  const sum =
    space === "shared"
      ? w.compute(32, "mad.lo.s32", biased, bytes, base)
      : random.choose(
          [2, () => w.compute(64, "add.s64", base, w.compute(64, "mul.wide.s32", biased, bytes))],
          [1, () => w.compute(64, "sub.s64", base, w.compute(64, "mul.wide.s32", biased, -bytes))],
          [1, () => w.compute(64, "mad.lo.s64", w.compute(64, "cvt.s64.s32", biased), bytes, base)],
        );
  return `[${sum}+${-bias * bytes}]`;
}

interface Shape {
  readonly bits: number;
  readonly count: number;
}

function shapeOf({ random, features }: Writer): Shape {
  const bits = random.pick([32, 32, ...(features.wide ? [64] : []), ...(features.narrow ? [8, 8, 16] : [])]);
  return { bits, count: Math.min(random.pick([1, 1, 1, 2, 4]), 128 / bits) };
}

const bytesOf = ({ bits, count }: Shape): number => (bits * count) / 8;
const vector = ({ count }: Shape): string => (count > 1 ? `.v${count}` : "");
const list = (items: string[]): string => (items.length > 1 ? `{${items.join(", ")}}` : items[0]);
const registerWidth = (w: Writer, { bits, count }: Shape): Width =>
  Math.max(bits, count > 1 ? 16 : w.random.pick(w.features.wide ? [16, 32, 64] : [16, 32])) as Width;

function load(w: Writer, qualifiers: string, shape: Shape, from: string): void {
  const width = registerWidth(w, shape);
  const results = Array.from({ length: shape.count }, () => w.temporary(width));
  const kind = w.random.oneOf(shape.bits === 32 && width === 32 ? "u s f" : "u s");
  w.emit(`ld${qualifiers}${vector(shape)}.${kind}${shape.bits} ${list(results)}, ${from};`);
  for (const result of results) keep(w, width, result);
}

function store(w: Writer, qualifiers: string, shape: Shape, to: string): void {
  const width = registerWidth(w, shape);
  const values = Array.from({ length: shape.count }, () => integer(w, width, Level.thread, w.random.below(2)));
  const guard = w.random.chance(0.2) ? `@${predicate(w, Level.thread)} ` : "";
  const kind = w.random.oneOf(shape.bits === 32 && width === 32 ? "u f" : "u");
  w.emit(`${guard}st${qualifiers}${vector(shape)}.${kind}${shape.bits} ${to}, ${list(values)};`);
}

/** The distance in threads to another of the same warp or block. */
function distanceToPeer(w: Writer, within: "warp" | "block"): string {
  const lane = w.compute(32, "and.b32", integer(w, 32, Level.thread, 1), within === "warp" ? 31 : 1023);
  const peer = w.compute(32, "min.u32", w.compute(32, "xor.b32", "%thread", lane), w.threads - 1);
  return w.compute(32, "sub.s32", peer, "%thread");
}

function shifted(w: Writer, { space, base }: Slice, distance: string, stride: number): Slice {
  const mnemonic = space === "shared" ? "mad.lo.s32" : "mad.wide.s32";
  return { space, base: w.compute(space === "shared" ? 32 : 64, mnemonic, distance, stride, base) };
}

const packedByte = (w: Writer): Slice =>
  w.features.shared && w.random.chance(0.5)
    ? { space: "shared", base: "%sharedByte" }
    : { space: "global", base: "%byte" };

export function readPeer(w: Writer, within: "warp" | "block"): void {
  const isByte = w.features.narrow && w.random.chance(0.3);
  const own = isByte ? packedByte(w) : w.random.pick(ownSlices(w).filter(({ space }) => space !== "local"));
  const slice = shifted(w, own, distanceToPeer(w, within), isByte ? 1 : SLICE_BYTES);
  const shape = isByte ? { bits: 8, count: 1 } : shapeOf(w);
  load(w, suffix(slice), shape, address(w, slice, bytesOf(shape), isByte ? 1 : SLICE_BYTES));
}

export function writeOwn(w: Writer): void {
  const [slice, shape] = [anySlice(w), shapeOf(w)];
  store(w, suffix(slice), shape, address(w, slice, bytesOf(shape), SLICE_BYTES));
}

const anySlice = (w: Writer): Slice =>
  w.features.generic && w.random.chance(0.5)
    ? { space: "", base: w.random.oneOf("%q0 %q1") }
    : w.random.pick(ownSlices(w));

function genericPointer(w: Writer): string {
  const { space, base } = anySlice(w);
  if (!space) return base;
  return w.compute(64, `cvta.${space}.u64`, space === "shared" ? w.compute(64, "cvt.u64.u32", base) : base);
}

function movePointer(w: Writer, scope: Scope): void {
  const { random, features } = w;
  const target = random.oneOf("%q0 %q1");
  const halves = `{${w.temporary(32)}, ${w.temporary(32)}}`;
  random.choose(
    [2, () => w.emit(`mov.b64 ${target}, ${genericPointer(w)};`)],
    [2, () => w.emit(`selp.b64 ${target}, ${genericPointer(w)}, ${genericPointer(w)}, ${predicate(w, Level.thread)};`)],
    [1, () => w.emit(`and.b64 ${target}, ${w.compute(64, "add.s64", genericPointer(w), random.below(16))}, -16;`)],
    [1, () => w.emit(`mov.b64 ${halves}, ${genericPointer(w)};`, `mov.b64 ${target}, ${halves};`)],
    [1, () => w.emit(`add.s64 ${target}, %q0, ${w.compute(64, "sub.s64", genericPointer(w), "%q0")};`)],
    [1, () => keepPredicate(w, w.compute("pred", "setp.eq.u64", target, genericPointer(w)))],
    [1, () => keepPredicate(w, w.compute("pred", `isspacep.${random.oneOf("global shared local")}`, target))],
    [features.storedPointers && 3, () => w.emit(`ld.global.u64 ${target}, [%slot];`)],
    // A function's own local memory would not outlive it.
    [features.storedPointers && !scope.inFunction && 3, () => w.emit(`st.global.u64 [%slot], ${genericPointer(w)};`)],
  );
}

function accessInDisguise(w: Writer, scope: Scope): void {
  const slice: Slice = w.features.generic
    ? { space: "", base: disguise(w, scope, genericPointer(w), genericPointer(w)) }
    : { space: "global", base: disguise(w, scope, w.random.oneOf("%first %second"), w.random.oneOf("%first %second")) };
  const shape = shapeOf(w);
  const transfer = scope.reading || w.random.chance(0.5) ? load : store;
  transfer(w, suffix(slice), shape, address(w, slice, bytesOf(shape), SLICE_BYTES));
}

function count(w: Writer): void {
  const cell = w.random.below(counterOperations.length);
  const operation = counterOperations[cell];
  const width = operation.endsWith("64") ? 64 : 32;
  const bits = integer(w, width);
  const value = operation.endsWith("f32") ? w.compute(32, "cvt.rn.f32.u32", w.compute(32, "and.b32", bits, 3)) : bits;
  const [space, base] = w.features.shared && w.random.chance(0.5) ? ["shared", "tallies"] : ["global", "%counters"];
  const operands = `[${base}+${8 * cell}], ${value};`;
  w.emit(
    w.random.chance(0.5)
      ? `red.${space}.${operation} ${operands}`
      : `atom.${space}.${operation} ${w.temporary(width)}, ${operands}`,
  );
}

/** No other thread touches the cell, so the old value is defined too. */
function exchangeOwn(w: Writer): void {
  const slice = w.random.pick(ownSlices(w).filter(({ space }) => space !== "local"));
  const operation = w.random.oneOf(
    "add.u32 exch.b32 cas.b32 inc.u32 dec.u32 min.s32 and.b32 add.u64 exch.b64 cas.b64 min.u64",
  );
  const width = operation.endsWith("64") ? 64 : 32;
  const at = address(w, slice, width / 8, SLICE_BYTES);
  const expected = operation.startsWith("cas") ? [w.compute(width, `ld${suffix(slice)}.b${width}`, at)] : [];
  keep(w, width, w.compute(width, `atom${suffix(slice)}.${operation}`, at, ...expected, integer(w, width)));
}

/** `cell += value` on a byte or a short. */
function addNarrow(w: Writer): void {
  const [slice, bits] = [anySlice(w), w.random.pick([8, 16])];
  const at = address(w, slice, bits / 8, SLICE_BYTES);
  const old = w.compute(16, `ld${suffix(slice)}.${w.random.oneOf("u s")}${bits}`, at);
  w.emit(`st${suffix(slice)}.u${bits} ${at}, ${w.compute(16, "add.s16", old, integer(w, 16))};`);
}

function readTable(w: Writer, level: Level): void {
  const [qualifiers, base] = w.random.pick([
    [".global", "%input"],
    [".global.nc", "%input"],
    [".const", "%table"],
  ]);
  const slice = { space: "global", base } as const;
  const shape = shapeOf(w);
  if (level === Level.block && w.random.chance(0.5)) {
    w.emit(`ld${qualifiers}.u32 %u${w.random.below(2)}, ${address(w, slice, 4, TABLE_BYTES, level)};`);
  } else {
    load(w, qualifiers, shape, address(w, slice, bytesOf(shape), TABLE_BYTES));
  }
}

export function access(w: Writer, scope: Scope): void {
  const { random, features } = w;
  const { reading, level } = scope;
  const readOwn = (): void => {
    const [slice, shape] = [anySlice(w), shapeOf(w)];
    load(w, suffix(slice), shape, address(w, slice, bytesOf(shape), SLICE_BYTES));
  };
  const writeByte = (): void => {
    const slice = packedByte(w);
    store(w, suffix(slice), { bits: 8, count: 1 }, `[${slice.base}]`);
  };
  const readTally = (): void =>
    load(w, ".shared", { bits: 32, count: 1 }, `[tallies+${4 * random.below(2 * counterOperations.length)}]`);
  const broadcast = (): void =>
    w.emit(`ld.shared.u32 %u${random.below(2)}, [slices+${4 * random.below(4 * w.threads)}];`);
  random.choose(
    [4, readOwn],
    [!reading && 5, () => writeOwn(w)],
    [1, () => readTable(w, level)],
    [!reading && features.narrow && 1, writeByte],
    [!reading && features.narrow && 1, () => addNarrow(w)],
    [features.generic && 4, () => movePointer(w, scope)],
    [features.pointerArithmetic && 10, () => accessInDisguise(w, scope)],
    [!reading && features.atomics && 3, () => count(w)],
    [!reading && features.atomics && 2, () => exchangeOwn(w)],
    [reading ? 8 : false, () => readPeer(w, reading ?? "warp")],
    [reading === "block" && features.shared && features.atomics && 6, readTally],
    [reading === "block" && features.shared && level === Level.block && 4, broadcast],
  );
}
