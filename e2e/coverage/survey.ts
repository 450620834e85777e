/** Translates every spelling of every opcode, to learn what the WebGPU compiler makes of it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Compilation, createCompilation } from "../../src/compiler/compilation.ts";
import { Graph } from "../../src/compiler/ir/graph.ts";
import { lowerKernel } from "../../src/compiler/lower/lower-kernel.ts";
import { desktopTarget } from "../../src/compiler/target.ts";
import type { PtxFunction } from "../../src/ptx/ast.ts";
import { CompileError } from "../../src/ptx/diagnostics.ts";
import { matchMnemonic, type OperandRule } from "../../src/ptx/isa/forms.ts";
import { type Spelling, spellingsOf } from "../../src/ptx/isa/spellings.ts";
import type { Opcode } from "../../src/ptx/isa/table.ts";
import { parsePtx } from "../../src/ptx/parse.ts";
import { bitsOf, type ScalarType } from "../../src/ptx/types.ts";
import { findCorpusFiles } from "../support/corpus.ts";

export interface Finding {
  readonly spellings: number;
  /** How many spellings each reason for refusal covers. */
  readonly refusals: ReadonlyMap<string, number>;
  readonly generalForms: readonly string[];
}

const HEAD = `.version 8.5
.target sm_90
.address_size 64
.entry survey() { .reg .pred %b1; .reg .b8 %b8; .reg .b16 %b16; .reg .b32 %b32; .reg .b64 %b64; .reg .b128 %b128;
START: TARGETS: .branchtargets START;
`;
const SPELLINGS_A_KERNEL = 200;

const register = (type: ScalarType): string => `%b${bitsOf(type)}`;

function operandFor({ shape, type, count, isConstant }: OperandRule): string {
  const list = `{${Array.from({ length: count ?? 0 }, () => register(type)).join(", ")}}`;
  if (shape === "image") return count ? `[%b64, ${list}]` : "[%b64]";
  if (shape !== "value") return { address: "[%b64]", label: "START", labels: "TARGETS" }[shape];
  return isConstant ? "16" : count === undefined ? register(type) : list;
}

const statementFor = ({ mnemonic, signatures }: Spelling): string =>
  `${mnemonic} ${signatures[0]
    .filter((rule) => !rule.isOptional)
    .map(operandFor)
    .join(", ")};`;

/** A kernel with one statement of each spelling, ready to translate. */
function compilationOf(spellings: readonly Spelling[]): Compilation {
  const module = parsePtx(`${HEAD}${spellings.map(statementFor).join("\n")}\n}`);
  const variant = {
    block: [32, 1, 1],
    dynamicSharedBytes: 0,
    cooperative: false,
    pointers: [],
    reachableBuffers: 1,
  } as const;
  const entry = module.functions.get("survey") as PtxFunction;
  return createCompilation(module, entry, desktopTarget, variant, {});
}

export function survey(opcode: Opcode): Finding {
  const spellings = spellingsOf(opcode);
  const refusals = new Map<string, number>();
  const generalForms = new Set<string>();
  for (let first = 0; first < spellings.length; first += SPELLINGS_A_KERNEL) {
    const compilation = compilationOf(spellings.slice(first, first + SPELLINGS_A_KERNEL));
    try {
      lowerKernel(new Graph(), compilation);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      for (const { message } of error.diagnostics) refusals.set(message, (refusals.get(message) ?? 0) + 1);
    }
    for (const { form } of compilation.report.generalForms) generalForms.add(form);
  }
  return { spellings: spellings.length, refusals, generalForms: [...generalForms].sort() };
}

/** The opcodes that occur in a case whose result was recorded on NVIDIA hardware. */
export function recordedOpcodes(): Set<Opcode> {
  const texts = findCorpusFiles([]).map(({ folder, ptx }) =>
    readFileSync(join(folder, ptx), "utf8").replace(/\/\/.*/g, ""),
  );
  const words = new Set(texts.flatMap((text) => text.match(/(?<![\w.%$])[a-z][\w.:]*/g) ?? []));
  return new Set([...words].flatMap((word) => matchMnemonic(word)?.opcode ?? []));
}
