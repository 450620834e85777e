import type { Instruction } from "../../../ptx/ast.ts";
import type { ElementType, FactorType, MatrixProduct } from "../../ir/fragments.ts";
import { typeOfWords } from "../../ir/types.ts";
import { elementsOf, type Lower } from "../lowering.ts";
import { roundingOf } from "../numbers/formats.ts";
import { has } from "../numbers/operands.ts";
import { narrowTypesOf, shapeOf } from "./modifiers.ts";

function describe(instruction: Instruction, factorWords: MatrixProduct["factorWords"]): MatrixProduct {
  const types = instruction.types as readonly ElementType[];
  const [a = "f16", b = "f16"] = [...types.slice(1, -1), ...narrowTypesOf(instruction)] as FactorType[];
  const [aOrder, bOrder] = instruction.modifiers.filter((each) => each === "row" || each === "col");
  const inQuads = has(instruction, "m8n8k4") && types[0] !== "f64";
  return {
    shape: shapeOf(instruction),
    a,
    b,
    c: types[types.length - 1],
    d: types[0],
    factorWords,
    xor: has(instruction, "xor"),
    saturates: has(instruction, "satfinite"),
    rounding: roundingOf(instruction),
    quads: inQuads ? { aInRows: aOrder === "row", bInColumns: bOrder === "col" } : undefined,
  };
}

/** `mma` and `wmma.mma`. */
export const lowerProduct: Lower = (context, instruction) => {
  const { b } = context;
  context.note("software-matrix", "the ordinary cores multiply, unless subgroupMatrices finds matrix units");
  const [type, parts] = instruction.types[0] === "f64" ? (["b64", [0, 1]] as const) : (["b32", [0]] as const);
  const [d, ...sources] = instruction.operands.map(elementsOf);
  const [x, y, c] = sources.map((registers) =>
    registers.flatMap((register) => parts.map((part) => b.extract(context.read(register, type), part))),
  );
  const product = describe(instruction, [x.length, y.length]);
  const result = b.emit("matrixProduct", typeOfWords(d.length * parts.length), [...x, ...y, ...c], product);
  for (const [at, register] of d.entries()) {
    context.write(register, b.join(parts.map((part) => b.extract(result, at * parts.length + part))), type);
  }
};
