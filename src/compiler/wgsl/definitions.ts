/** Writes the functions that are made for one shader. Their signatures come from the IR. */
import { InternalError } from "../../ptx/diagnostics.ts";
import type { Callee, CaseRow, DoubleStep } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { writeArrayRoutine } from "./array-routines.ts";
import { writeDispatcher } from "./dispatchers.ts";
import type { Linker } from "./linker.ts";
import { joinWords, u32Literal, wgslTypes } from "./literals.ts";
import { writeMatrixProduct } from "./matrix-products.ts";
import { sumsOf, writeUnitProducts, writeUnitResults } from "./matrix-units.ts";
import type { ModuleScope } from "./module-scope.ts";

interface Written {
  readonly parameters: readonly string[];
  /** Its indentation and blank lines do not matter. */
  readonly body: string;
}

function declareTable({ compilation }: ModuleScope, name: string, type: string, elements: readonly string[]): string {
  const { workarounds } = compilation.target;
  if (!workarounds.includes("avoidArrayValues"))
    return `${workarounds.includes("limitVariables") ? "const" : "var"} ${name} = array(${elements.join(", ")});`;
  const stores = elements.map((element, at) => `${name}[${at}] = ${element};`);
  return [`var ${name}: array<${type}, ${elements.length}>;`, ...stores].join("\n");
}

function writeDoubleInterpreter(scope: ModuleScope, steps: readonly DoubleStep[]): Written {
  const operations = [...new Set(steps.map(({ operation }) => operation))];
  const rows = steps.map(({ operation, operands, constant, target }) => {
    const bytes = operands.map(({ cell, negated }) => cell | (negated ? 0x80 : 0));
    const code = bytes.reduce((word, byte, at) => word + byte * 256 ** at, target * 256 ** 3);
    const words = [Number(constant & 0xffffffffn), Number(constant >> 32n), code, operations.indexOf(operation)];
    return joinWords("u32x4", words.map(u32Literal));
  });
  const operand = (code: string): string => scope.linker.call(intrinsics.f64_operand, code);
  const cases = operations.map((operation, at) => {
    const routine = intrinsics[`limbs_${operation}`];
    const operands = ["a", "b", operand("step.z >> 16u")].slice(0, routine.parameters.length);
    return `${at === 0 ? "default" : `case ${at}u`}: {\nresult = ${scope.linker.call(routine, ...operands)};\n}`;
  });
  const body = `
    ${declareTable(scope, "table", "vec4u", rows)}
    for (var at = first; at < first + count; at++) {
      let step = table[at];
      f64_cells[0] = step.xy;
      let a = ${operand("step.z")};
      let b = ${operand("step.z >> 8u")};
      var result = vec4u();
      switch (step.w) {
        ${cases.join("\n")}
      }
      f64_cells[(step.z >> 24u) & 31u] = limbs_pack(result);
    }`;
  return { parameters: ["first", "count"], body };
}

/** The table starts with each row's code and place, and the rows' words follow in pairs. */
function writeCaseTable(scope: ModuleScope, rows: readonly CaseRow[], firstCell: number): Written {
  const pairs: number[][] = [];
  const starts = new Map<string, number>();
  const heads = rows.map(({ code, words }) => {
    const key = words.join();
    if (!starts.has(key)) {
      starts.set(key, rows.length + pairs.length);
      for (let at = 0; at < words.length; at += 2) pairs.push([words[at], words[at + 1] ?? 0]);
    }
    return [code, (starts.get(key) as number) * 256 + Math.ceil(words.length / 2)];
  });
  const elements = [...heads, ...pairs].map((pair) => joinWords("u64", pair.map(u32Literal)));
  const body = `
    ${declareTable(scope, "table", "vec2u", elements)}
    let head = table[row];
    for (var at = 0u; at < (head.y & 255u); at++) {
      f64_cells[${firstCell}u + at] = table[(head.y >> 8u) + at];
    }
    return head.x;`;
  return { parameters: ["row"], body };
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
    case "unitProducts":
      return { parameters: ["base"], body: writeUnitProducts(definition) };
    case "unitResults":
      return { parameters: ["base"], body: writeUnitResults(definition) };
    case "doubleInterpreter":
      return writeDoubleInterpreter(scope, definition.steps);
    case "caseTable":
      return writeCaseTable(scope, definition.rows, definition.firstCell);
    case "logLiteral":
      return writeLogLiteral(scope, definition.bytes);
    case "doubleRun":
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
  const sums = sumsOf(callee);
  if (sums) typed.push(`sums: ptr<function, ${sums.type}>`);
  const result = callee.result === "void" ? "" : ` -> ${wgslTypes[callee.result]}`;
  return `fn ${callee.name}(${typed.join(", ")})${result} {\n${indent(body)}\n}`;
}
