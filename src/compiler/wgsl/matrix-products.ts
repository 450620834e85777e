import {
  accumulatorTiles,
  elementBits,
  type FactorType,
  factorTiles,
  isTurned,
  type MatrixProduct,
  type Tile,
} from "../ir/fragments.ts";
import { typeOfWords } from "../ir/types.ts";
import { joinWords } from "./literals.ts";

/** The functions of shaders/matrices.wgsl that give the elements of a register. */
export const unpackers: Readonly<Record<Exclude<FactorType, "b1" | "f64"> | "nativeHalves", string>> = {
  s4: "matrix_s4",
  u4: "matrix_u4",
  s8: "matrix_s8",
  u8: "matrix_u8",
  e4m3: "matrix_e4m3",
  e5m2: "matrix_e5m2",
  f16: "matrix_f16",
  nativeHalves: "matrix_f16_unpack",
  bf16: "matrix_bf16",
  tf32: "matrix_tf32",
};

interface Factor {
  /** The prefix of its parameters' names. */
  readonly name: string;
  readonly type: FactorType;
  readonly tiles: readonly Tile[];
  /** How many published words come before its own. */
  readonly first: number;
}

/** Writes the sum of the products of the elements in two registers. */
function dotProduct(types: FactorType[], xor: boolean, nativeHalves: boolean): (x: string, y: string) => string {
  if (types[0] === "b1") return (x, y) => `i32(countOneBits(${x} ${xor ? "^" : "&"} ${y}))`;
  const [left, right] = types.map(
    (type) => unpackers[type === "f16" && nativeHalves ? "nativeHalves" : (type as keyof typeof unpackers)],
  );
  const dot = (x: string, y: string): string => `dot(${left}(${x}), ${right}(${y}))`;
  return elementBits[types[0]] === 4 ? (x, y) => `${dot(x, y)} + ${dot(`${x} >> 4u`, `${y} >> 4u`)}` : dot;
}

/** A collective that gives each lane its elements of A B + C. */
export function writeMatrixProduct(
  { shape, a, b, d, xor }: MatrixProduct,
  nativeHalves: boolean,
): { parameters: string[]; body: string } {
  const aTiles = factorTiles(shape, "a", a);
  const factors: Factor[] = [
    { name: "a", type: a, tiles: aTiles, first: 0 },
    { name: "b", type: b, tiles: factorTiles(shape, "b", b), first: aTiles.length },
  ];
  const [lines, columns] = isTurned(shape) ? factors.toReversed() : factors;
  const dot = dotProduct([lines.type, columns.type], xor, nativeHalves);
  const registers = ({ name, tiles }: Factor): string[] => tiles.map((tile) => name + tile.join("_"));
  const fetch = (factor: Factor, copy: string, from: string): string[] =>
    registers(factor).map((own, at) => `let ${copy}${own} = peer(${own}, ${factor.first + at}u, ${from} + step);`);
  const steps = lines.tiles.filter(([across]) => across === 0).map(([, along]) => along);
  const sums = accumulatorTiles(shape).flatMap(([line, column]) =>
    ["even_", "odd_"].map((copy) =>
      steps.map((k) => dot(`line_${lines.name}${line}_${k}`, `${copy}${columns.name}${column}_${k}`)).join(" + "),
    ),
  );
  const results = sums.map((_, at) => `bitcast<u32>(sum${at})`);
  const body = [
    ...sums.map((_, at) => `var sum${at} = bitcast<${d === "s32" ? "i32" : "f32"}>(addend${at});`),
    "for (var step = 0u; step < 4u; step++) {",
    ...fetch(lines, "line_", "(lane & 28u)"),
    ...fetch(columns, "even_", "(lane & 3u) * 8u"),
    ...fetch(columns, "odd_", "(lane & 3u) * 8u + 4u"),
    ...sums.map((sum, at) => `sum${at} += ${sum};`),
    "}",
    `return ${joinWords(typeOfWords(sums.length), results)};`,
  ];
  const addends = sums.map((_, at) => `addend${at}`);
  return { parameters: ["members", "lane", ...factors.flatMap(registers), ...addends], body: body.join("\n") };
}
