/** Kernels that apply every form of the computing instructions to edge and random operands. */
import { numberLowerings } from "../../src/compiler/lower/numbers/index.ts";
import type { OperandRule } from "../../src/ptx/isa/forms.ts";
import { spellingsOf } from "../../src/ptx/isa/spellings.ts";
import type { Opcode } from "../../src/ptx/isa/table.ts";
import { bitsOf, type ScalarType } from "../../src/ptx/types.ts";
import { BF16, F16, F32, F64, type Format, floatEdges, integerEdges, Random } from "./formats.ts";

export const ROWS = 1024;
const COLUMNS = 5;
const tables = ["b16", "b32", "b64", "f16", "bf16", "f32", "f64"] as const;
type Table = (typeof tables)[number];

export const floatFormats: Partial<Record<string, Format>> = { f16: F16, bf16: BF16, f32: F32, tf32: F32, f64: F64 };

export interface Form {
  /** The instruction as PTX. */
  readonly text: string;
  readonly result: ScalarType;
  /** Each source's type, and where in the operand buffer its column starts. */
  readonly sources: readonly { readonly type: ScalarType; readonly start: number }[];
  /** Statements that leave the result, and any flag above it, in `%out`. */
  readonly body: string;
}

/** The first two columns cross the edges. A half has another above it, for the packed types. */
function column(table: Table, position: number): bigint[] {
  const random = new Random(COLUMNS * tables.indexOf(table) + position);
  const [f, width] = [floatFormats[table], bitsOf(table)];
  const edges = f ? floatEdges(f) : integerEdges(width);
  const draw = (): bigint => (f ? random.float(f) : random.pick([random.integer(width), random.bits(6)]));
  return Array.from({ length: ROWS }, (_, row) => {
    const edge = [edges[Math.floor(row / edges.length)], edges[row % edges.length]][position] ?? random.pick(edges);
    const bits = row < edges.length ** 2 ? edge : draw();
    return width === 16 ? bits | (draw() << 16n) : bits;
  });
}

export const operandBuffer = (): BigUint64Array =>
  BigUint64Array.from(tables.flatMap((table) => Array.from({ length: COLUMNS }, (_, at) => column(table, at)).flat()));

function tableOf(type: ScalarType): Table {
  const lane = type.replace("x2", "");
  return tables.find((table) => table === lane) ?? (bitsOf(type) === 64 ? "b64" : /32|pred/.test(type) ? "b32" : "b16");
}

const registerOf = (type: ScalarType, number: number): string =>
  `%${type === "pred" ? "p" : bitsOf(type) === 64 ? "d" : bitsOf(type) === 32 ? "r" : "h"}${number}`;

/** Video operands get selectors that vary from form to form. */
function decorate(mnemonic: string, rules: readonly OperandRule[], at: number, random: Random): string {
  const lanes = Number(/^v\w+(\d)\./.exec(mnemonic)?.[1] ?? 1);
  const rule = rules[at];
  const merges = lanes === 1 && at === 0;
  if (!rule.maySelect || at === 3 || (!merges && random.between(0, 2) === 0)) return "";
  if (lanes === 1) return `.${random.pick(["b0", "b1", "b2", "b3", "h0", "h1"])}`;
  if (at === 0) return `.${random.pick(lanes === 2 ? ["h0", "h1", "h10"] : ["b0", "b31", "b210", "b3210"])}`;
  return `.${lanes === 2 ? "h" : "b"}${Array.from({ length: lanes }, () => random.between(0, 2 * lanes - 1)).join("")}`;
}

function formOf(mnemonic: string, signature: readonly OperandRule[], random: Random): Form {
  const plain = signature.at(-1)?.isOptional && random.between(0, 1) === 0;
  const rules = plain ? [{ ...signature[0], maySelect: false }, ...signature.slice(1, -1)] : signature;
  const negated = mnemonic.startsWith("vmad") && !mnemonic.includes(".po") ? random.between(0, 3) : 0;
  const paired = rules[0].mayPair && !/^setp.*16$/.test(mnemonic);
  const [before, after]: string[][] = [[], []];
  const sources: Form["sources"][number][] = [];
  const operands = rules.map((rule, at) => {
    if (rule.isConstant) return String(random.between(0, 255));
    const register = registerOf(rule.type, at);
    if (at > 0) {
      const start = (tables.indexOf(tableOf(rule.type)) * COLUMNS + at - 1) * ROWS;
      sources.push({ type: rule.type, start });
      const address = `[%operands+${8 * start}]`;
      if (rule.type === "pred") before.push(`ld.global.b32 %r9, ${address}`, `setp.lt.u32 ${register}, %r9, 64`);
      else before.push(`ld.global.b${Math.max(bitsOf(rule.type), 16)} ${register}, ${address}`);
    }
    const sign = at > 0 && at === negated ? "-" : "";
    return `${sign}${register}${at === 0 && paired ? "|%p9" : decorate(mnemonic, rules, at, random)}`;
  });
  const result = rules[0].type;
  const [width, target] = [Math.max(bitsOf(result), 16), registerOf(result, 0)];
  after.push(result === "pred" ? "selp.b64 %out, 1, 0, %p0" : `cvt.u64.u${width} %out, ${target}`);
  if (paired) after.push("selp.b64 %d9, 0x100000000, 0, %p9", "or.b64 %out, %out, %d9");
  if (/^(add|sub|mad)c\./.test(mnemonic)) {
    const setter = `${mnemonic.startsWith("sub") ? "sub" : "add"}.cc.u32`;
    before.push(`${setter} %r9, %parity, ${setter.startsWith("sub") ? 1 : -1}`);
  }
  if (mnemonic.includes(".cc")) {
    after.unshift(`${mnemonic.startsWith("sub") ? "subc" : "addc"}.u32 %r9, 0, 0`);
    after.push("cvt.u64.u32 %d9, %r9", "shl.b64 %d9, %d9, 63", "xor.b64 %out, %out, %d9");
  }
  const text = `${mnemonic} ${operands.join(", ")}`;
  return { text, result, sources, body: [...before, text, ...after].map((line) => `  ${line};\n`).join("") };
}

export function allForms(): Form[] {
  const random = new Random(0);
  return (Object.keys(numberLowerings) as Opcode[])
    .flatMap(spellingsOf)
    .flatMap(({ mnemonic, signatures }) => signatures.map((signature) => formOf(mnemonic, signature, random)));
}

export const MODULE_HEADER = ".version 8.3\n.target sm_90\n.address_size 64\n";

/** Runs `ROWS` threads in blocks of 128. Each form fills `ROWS` 64-bit results. */
export function kernelOf(name: string, forms: readonly Form[]): string {
  const bodies = forms.map(({ body }, at) => `${body}  st.global.b64 [%results+${8 * ROWS * at}], %out;\n`);
  return `.visible .entry ${name}(.param .u64 operands, .param .u64 results) {
  .reg .pred %p<10>;
  .reg .b16 %h<10>;
  .reg .b32 %r<10>, %parity;
  .reg .b64 %d<10>, %operands, %results, %out;
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %tid.x;
  and.b32 %parity, %r1, 1;
  mad.lo.u32 %r0, %r0, 128, %r1;
  ld.param.u64 %operands, [operands];
  ld.param.u64 %results, [results];
  mad.wide.u32 %operands, %r0, 8, %operands;
  mad.wide.u32 %results, %r0, 8, %results;
${bodies.join("")}  ret;
}
`;
}
