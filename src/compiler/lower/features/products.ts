/** `mma` and `wmma.mma`: each is one exchange of the factors within the warp. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { ScalarType } from "../../../ptx/types.ts";
import type { Callee, Type, Value } from "../../ir/ir.ts";
import { elementsOf, type Lower, type Lowering } from "../lowering.ts";
import { F16, Rounding, roundingOf } from "../numbers/formats.ts";
import { narrowHalves, widenHalf } from "../numbers/halves.ts";
import { has, partOf } from "../numbers/operands.ts";
import { trusts } from "../numbers/singles.ts";
import {
  accumulatorTiles,
  elementBits,
  factorTiles,
  isTurned,
  narrowTypesOf,
  range,
  type Shape,
  shapeOf,
  type Tile,
} from "./fragments.ts";

export const WHOLE_WARP = 0xffffffff;

export const typeOfWords = (words: number): Type => (words === 1 ? "u32" : words === 2 ? "u64" : `u32x${words as 4}`);

interface Factor {
  /** The prefix of its parameters' names. */
  readonly name: string;
  readonly type: string;
  readonly tiles: readonly Tile[];
  /** How many published words come before its own. */
  readonly first: number;
}

/** The element types of A and B. */
function factorTypes(instruction: Instruction): string[] {
  const { types } = instruction;
  const named = [...types.slice(1, -1), ...narrowTypesOf(instruction)];
  return named.length > 0 ? named : ["f16", "f16"];
}

/** WGSL for the sum of the products of the elements in two registers. */
function dotProduct(context: Lowering, instruction: Instruction, types: string[]): (x: string, y: string) => string {
  if (types[0] === "b1") return (x, y) => `i32(countOneBits(${x} ${has(instruction, "xor") ? "^" : "&"} ${y}))`;
  const [left, right] = types.map((type) =>
    type === "f16" && trusts(context, "halfConversions") ? "matrix_f16_unpack" : `matrix_${type}`,
  );
  const dot = (x: string, y: string): string => `dot(${left}(${x}), ${right}(${y}))`;
  return elementBits[types[0]] === 4 ? (x, y) => `${dot(x, y)} + ${dot(`${x} >> 4u`, `${y} >> 4u`)}` : dot;
}

/** A collective that gives each lane its elements of A times B. */
function productFunction(context: Lowering, instruction: Instruction, shape: Shape, factors: Factor[]): Callee {
  const [lines, columns] = isTurned(shape) ? factors.toReversed() : factors;
  const dot = dotProduct(context, instruction, [lines.type, columns.type]);
  const zero = instruction.types[0] === "s32" ? "0" : "0f";
  const registers = ({ name, tiles }: Factor): string[] => tiles.map((tile) => name + tile.join("_"));
  const fetch = (factor: Factor, copy: string, from: string): string[] =>
    registers(factor).map((own, at) => `let ${copy}${own} = peer(${own}, ${factor.first + at}u, ${from} + step);`);
  const steps = lines.tiles.filter(([across]) => across === 0).map(([, along]) => along);
  const sums = accumulatorTiles(shape).flatMap(([line, column]) =>
    ["even_", "odd_"].map((copy) =>
      steps.map((k) => dot(`line_${lines.name}${line}_${k}`, `${copy}${columns.name}${column}_${k}`)).join(" + "),
    ),
  );
  const parameters = ["members", "lane", ...factors.flatMap(registers)].map((name) => `${name}: u32`);
  const result = sums.length === 8 ? "array<u32, 8>" : `vec${sums.length}u`;
  const operation = has(instruction, "xor") ? "_xor" : "";
  const name = `mma_m${shape.m}n${shape.n}k${shape.k}_${factors[0].type}_${factors[1].type}${operation}`;
  const body = [
    ...fetch(lines, "line_", "(lane & 28u)"),
    ...fetch(columns, "even_", "(lane & 3u) * 8u"),
    ...fetch(columns, "odd_", "(lane & 3u) * 8u + 4u"),
    ...sums.map((sum, at) => `sum${at} += ${sum};`),
  ];
  const source = `fn ${name}(${parameters.join(", ")}) -> ${result} {
  ${sums.map((_, at) => `var sum${at} = ${zero};`).join(" ")}
  for (var step = 0u; step < 4u; step++) {
    ${body.join("\n    ")}
  }
  return ${result}(${sums.map((_, at) => `bitcast<u32>(sum${at})`).join(", ")});
}`;
  return { name, source };
}

function tiledProduct(context: Lowering, instruction: Instruction, a: Value[], b: Value[], count: number): Value {
  const shape = shapeOf(instruction);
  const [aType, bType] = factorTypes(instruction);
  const [aTiles, bTiles] = [factorTiles(shape, "a", aType), factorTiles(shape, "b", bType)];
  const fn = productFunction(context, instruction, shape, [
    { name: "a", type: aType, tiles: aTiles, first: 0 },
    { name: "b", type: bType, tiles: bTiles, first: aTiles.length },
  ]);
  // A `wmma` fragment of halves repeats itself to fill eight registers.
  const words = [...a.slice(0, aTiles.length), ...b.slice(0, bTiles.length)];
  return context.b.collective({ fn, published: words.length }, typeOfWords(count), WHOLE_WARP, ...words);
}

/** `mma.m8n8k4` of halves, in which each pair of quads has a product of its own. */
function quadProduct(context: Lowering, instruction: Instruction, words: Value[]): Value {
  const { b } = context;
  const [aOrder, bOrder] = instruction.modifiers.filter((each) => each === "row" || each === "col");
  const choices = [aOrder === "row", bOrder === "col", instruction.types[0] === "f32"].map((each) => b.bool(each));
  return b.collective({ fn: { name: "mma_quads" }, published: 4 }, "u32x8", WHOLE_WARP, ...words, ...choices);
}

function lowerDoubleProduct(context: Lowering, instruction: Instruction): void {
  const { b } = context;
  const [d, ...sources] = instruction.operands.map(elementsOf);
  const [x, y, ...c] = sources.flat().map((operand) => context.read(operand, "f64"));
  const words = [x, y].flatMap((factor) => [b.lo(factor), b.hi(factor)]);
  const rest = [...c, b.u32(roundingOf(instruction))];
  const sums = b.collective({ fn: { name: "mma_doubles" }, published: 4 }, "u32x4", WHOLE_WARP, ...words, ...rest);
  for (const at of range(2)) context.write(d[at], b.pack(b.extract(sums, 2 * at), b.extract(sums, 2 * at + 1)), "f64");
}

/** The accumulator's elements as 32-bit numbers, in the order of the result's. */
function addends(context: Lowering, instruction: Instruction, registers: Value[], inQuads: boolean): Value[] {
  const { b } = context;
  const { types } = instruction;
  if (types.at(-1) !== "f16") return registers;
  let words = registers;
  if (inQuads && types[0] === "f32") {
    const moved = b.collective({ fn: { name: "mma_quad_addends" }, published: 4 }, "u32x4", WHOLE_WARP, ...registers);
    words = range(4).map((at) => b.extract(moved, at));
  }
  return words.flatMap((word) => range(2).map((at) => widenHalf(context, F16, partOf(b, word, at, 16))));
}

export const lowerProduct: Lower = (context, instruction) => {
  const { b } = context;
  const result: ScalarType = instruction.types[0];
  context.note("software-matrix", "WebGPU has no tensor cores, so the warp multiplies element by element");
  if (result === "f64") return lowerDoubleProduct(context, instruction);
  const [d, ...sources] = instruction.operands.map(elementsOf);
  const [x, y, c] = sources.map((operands) => operands.map((operand) => context.read(operand, "b32")));
  const inQuads = has(instruction, "m8n8k4");
  const added = addends(context, instruction, c, inQuads);
  const product = inQuads
    ? quadProduct(context, instruction, [...x, ...y])
    : tiledProduct(context, instruction, x, y, added.length);
  const sums = added.map((addend, at) => {
    const sum = b.extract(product, at);
    if (result !== "s32") return b.asBits(b.binary("fadd", b.asFloat(sum), b.asFloat(addend)));
    return has(instruction, "satfinite") ? b.call("matrix_saturated_sum", "u32", sum, addend) : b.add(sum, addend);
  });
  d.forEach((operand, at) => {
    const halves = result === "f16" && narrowHalves(context, F16, sums.slice(2 * at, 2 * at + 2), Rounding.nearest);
    context.write(operand, halves || sums[at], "b32");
  });
};
