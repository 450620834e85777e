/**
 * Arithmetic on NaN, infinities and both zeros, which come as the kernel's arguments and so are compiled in once it is
 * hot. One operation on these values is exact. Of a second, only the sign and the class are kept.
 */
import type { Random } from "./random.ts";
import { Level, type Writer } from "./writer.ts";

export const specialScalars = ["special0", "special1", "special2"] as const;

const values = [0, -0, 0, -0, Infinity, -Infinity, Number.NaN, 1, -1, 4];

export const drawSpecialBits = (random: Random): number =>
  new Uint32Array(Float32Array.of(random.pick(values)).buffer)[0];

export function specialLeaf(w: Writer, level: Level): string {
  const { random } = w;
  const scalar = (): string => `%${random.pick(specialScalars)}`;
  return random.choose(
    [6, scalar],
    [1, () => w.compute(32, "mov.b32", drawSpecialBits(random))],
    [level === Level.thread && 2, () => w.compute(32, "selp.f32", scalar(), scalar(), random.oneOf("%p0 %p1"))],
    [level === Level.thread && 1, () => w.compute(32, "cvt.rn.f32.u32", w.compute(32, "and.b32", "%thread", 1))],
  );
}

function specialFloat(w: Writer, level: Level, depth: number): string {
  if (depth === 0) return specialLeaf(w, level);
  const { random } = w;
  const first = specialFloat(w, level, depth - 1);
  const other = (): string => (random.chance(0.25) ? first : specialFloat(w, level, random.below(depth)));
  return random.choose(
    [7, () => w.compute(32, `${random.oneOf("add sub sub mul mul div.rn div.rn min max")}.f32`, first, other())],
    [1, () => w.compute(32, "fma.rn.f32", first, other(), other())],
    [2, () => w.compute(32, `${random.oneOf("neg abs sqrt.rn rcp.rn")}.f32`, first)],
  );
}

export function compareSpecials(w: Writer, level: Level): string {
  const operand = (): string => specialFloat(w, level, w.random.below(2));
  return w.compute("pred", `setp.${w.random.oneOf("lt le eq ne ltu geu equ neu num nan")}.f32`, operand(), operand());
}

/** The bits of a result, with one pattern for every NaN and one for all finite numbers of a sign but zero. */
export function classOfSpecial(w: Writer, level: Level): string {
  const value = specialFloat(w, level, 1 + w.random.below(2));
  const size = w.compute(32, "and.b32", value, 0x7fffffff);
  const isOrdinary = w.compute("pred", "setp.lt.u32", w.compute(32, "sub.u32", size, 1), 0x7f7fffff);
  const rough = w.compute(32, "selp.b32", w.compute(32, "or.b32", value, 0x7fffffff), value, isOrdinary);
  const kept = w.compute(32, "selp.b32", 0x12345678, rough, w.compute("pred", "setp.gt.u32", size, 0x7f800000));
  return w.compute(32, "shf.l.wrap.b32", kept, kept, 12);
}
