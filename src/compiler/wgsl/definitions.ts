/** Writes the functions that are made for one shader. Their signatures come from the IR. */
import { InternalError } from "../../ptx/diagnostics.ts";
import type { Callee, Definition, DoubleStep } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { writeArrayRoutine } from "./array-routines.ts";
import { writeDispatcher } from "./dispatchers.ts";
import type { Linker } from "./linker.ts";
import { joinWords, u32Literal, wgslTypes } from "./literals.ts";
import { writeMatrixProduct } from "./matrix-products.ts";
import type { ModuleScope } from "./module-scope.ts";

interface Written {
  readonly parameters: readonly string[];
  /** Its indentation and blank lines do not matter. */
  readonly body: string;
}

/** As `f64_step` reads it: a byte for each operand's cell, with its sign on top, then the target's cell. */
const encodeStep = ({ operands, target }: DoubleStep): number =>
  operands.reduce((word, { cell, negated }, at) => word + (cell | (negated ? 0x80 : 0)) * 256 ** at, target * 256 ** 3);

function declareTable({ compilation }: ModuleScope, name: string, type: string, elements: readonly string[]): string {
  if (!compilation.target.workarounds.includes("avoidArrayValues"))
    return `var ${name} = array(${elements.join(", ")});`;
  const stores = elements.map((element, at) => `${name}[${at}] = ${element};`);
  return [`var ${name}: array<${type}, ${elements.length}>;`, ...stores].join("\n");
}

function writeDoubleLoop(
  scope: ModuleScope,
  { parameters, result }: Callee,
  { steps, resultCells }: Extract<Definition, { kind: "doubleLoop" }>,
): Written {
  const inputs = parameters.map((_, at) => `x${at}`);
  const cellCount = Math.max(inputs.length, ...steps.map(({ target }) => target + 1));
  const operands = ["code", "(code >> 8u)", "(code >> 16u)"].map((byte) => `cells[${byte} & 127u]`);
  const words = resultCells.flatMap((cell) => [`cells[${cell}].x`, `cells[${cell}].y`]);
  const cells = Array.from({ length: cellCount }, (_, at) => inputs[at] ?? "vec2u()");
  const table = steps.map((step) => u32Literal(encodeStep(step)));
  const body = `
    ${declareTable(scope, "cells", "vec2u", cells)}
    ${declareTable(scope, "table", "u32", table)}
    for (var at = 0u; at < ${steps.length}u; at++) {
      let code = table[at];
      cells[code >> 24u] = ${scope.linker.call(intrinsics.f64_step, ...operands, "code")};
    }
    return ${joinWords(result, words)};`;
  return { parameters: inputs, body };
}

function writeWarpReduction(linker: Linker, combine: Callee): Written {
  const body = `
    var total = own;
    for (var other = 0u; other < 32u; other++) {
      let theirs = peer(own, 0u, other);
      if ((other != lane) & (((members >> other) & 1u) != 0u)) {
        total = ${linker.call(combine, "total", "theirs")};
      }
    }
    return total;`;
  return { parameters: ["members", "lane", "own"], body };
}

function writeLaneGather({ parameters, result }: Callee): Written {
  const holders = parameters.slice(3).map((_, at) => `holder${at}`);
  const words = holders.map((holder) => `peer(own, 0u, ${holder})`);
  return { parameters: ["members", "lane", "own", ...holders], body: `return ${joinWords(result, words)};` };
}

function writeLogLiteral(scope: ModuleScope, bytes: Uint8Array): Written {
  const { linker } = scope;
  const words = new Uint32Array(Math.floor(bytes.length / 4) + 1);
  new Uint8Array(words.buffer).set(bytes);
  const body = `
    ${declareTable(scope, "text", "u32", Array.from(words, u32Literal))}
    let record = ${linker.call(intrinsics.log_reserve, `${words.length}u`)};
    for (var at = 0u; at < ${words.length}u; at++) {
      ${linker.call(intrinsics.log_write, "record", "at", "text[at]")};
    }
    return record;`;
  return { parameters: [], body };
}

function write(scope: ModuleScope, callee: Callee): Written {
  const { definition } = callee;
  switch (definition.kind) {
    case "arrayRoutine":
      return writeArrayRoutine(scope, definition.array, definition.operation);
    case "dispatcher":
      return writeDispatcher(scope, definition);
    case "warpReduction":
      return writeWarpReduction(scope.linker, definition.combine);
    case "laneGather":
      return writeLaneGather(callee);
    case "matrixProduct":
      return writeMatrixProduct(definition.product, definition.nativeHalves);
    case "doubleLoop":
      return writeDoubleLoop(scope, callee, definition);
    case "logLiteral":
      return writeLogLiteral(scope, definition.bytes);
    case "builtIn":
    case "library":
      throw new InternalError(`${callee.name} is not a generated function`);
  }
}

function indent(body: string): string {
  let depth = 1;
  const lines = body.split("\n").map((line) => line.trim());
  return lines
    .filter((line) => line !== "")
    .map((line) => {
      if (line.startsWith("}")) depth--;
      return "  ".repeat(line.endsWith("{") ? depth++ : depth) + line;
    })
    .join("\n");
}

export function generateFunction(scope: ModuleScope, callee: Callee): string {
  const { parameters, body } = write(scope, callee);
  const typed = callee.parameters.map((type, at) => `${parameters[at]}: ${wgslTypes[type]}`);
  const result = callee.result === "void" ? "" : ` -> ${wgslTypes[callee.result]}`;
  return `fn ${callee.name}(${typed.join(", ")})${result} {\n${indent(body)}\n}`;
}
