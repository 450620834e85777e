/** LLVM IR as the parser leaves it. The names are those of https://llvm.org/docs/LangRef.html. */
import type { Span } from "../ptx/diagnostics.ts";
import type { Type } from "./types.ts";

/** A parameter, or the result of an instruction. One object stands for all its uses. */
export interface Local {
  readonly kind: "local";
  readonly name: string;
  readonly type: Type;
  readonly definition?: Instruction;
}

export type Value =
  | Local
  | { readonly kind: "global"; readonly type: Type; readonly name: string }
  /** An integer, the bits of a float, or the null pointer. */
  | { readonly kind: "scalar"; readonly type: Type; readonly bits: bigint }
  /** `zeroinitializer`; `undef` and `poison`. */
  | { readonly kind: "zero" | "undefined"; readonly type: Type }
  | { readonly kind: "aggregate"; readonly type: Type; readonly elements: readonly Value[] }
  | { readonly kind: "bytes"; readonly type: Type; readonly bytes: Uint8Array }
  | { readonly kind: "expression"; readonly type: Type; readonly operation: Operation }
  | { readonly kind: "metadata"; readonly type: Type; readonly metadata: Metadata };

/** A string stands for a keyword too, and for flags joined by `|`. */
export type Metadata = MetadataNode | Value | string | bigint | undefined;

/** `!{elements}`, or `!Name(fields)`. Nodes may form cycles. */
export interface MetadataNode {
  readonly kind: "node";
  /** Such as `DILocation`; empty for a tuple. */
  readonly name: string;
  readonly fields: ReadonlyMap<string, Metadata>;
  readonly elements: readonly Metadata[];
}

/** Keywords and quoted keys, each with its argument: a type for `byval`, otherwise text, which may be empty. */
export type Attributes = ReadonlyMap<string, string | Type>;
export type Attachments = ReadonlyMap<string, MetadataNode>;

export const integerOpcodes = [
  ...(["add", "sub", "mul", "udiv", "sdiv", "urem", "srem"] as const),
  ...(["shl", "lshr", "ashr", "and", "or", "xor"] as const),
];
export const floatOpcodes = ["fadd", "fsub", "fmul", "fdiv", "frem"] as const;
export const castOpcodes = [
  ...(["trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"] as const),
  ...(["ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast"] as const),
];

export type IntegerOpcode = (typeof integerOpcodes)[number];
export type FloatOpcode = (typeof floatOpcodes)[number];
export type CastOpcode = (typeof castOpcodes)[number];

interface Common {
  /** Of the result. */
  readonly type: Type;
  readonly operands: readonly Value[];
  /** Such as `nsw`, `contract` and `volatile`. */
  readonly flags: readonly string[];
}

export interface Plain extends Common {
  readonly opcode:
    | IntegerOpcode
    | FloatOpcode
    | CastOpcode
    | "fneg"
    | "freeze"
    | "select"
    | "extractelement"
    | "insertelement"
    | "shufflevector"
    | "ret"
    | "unreachable";
}

export interface Comparison extends Common {
  readonly opcode: "icmp" | "fcmp";
  readonly predicate: string;
}

export interface ElementPointer extends Common {
  readonly opcode: "getelementptr";
  readonly pointee: Type;
}

export interface MemberAccess extends Common {
  readonly opcode: "extractvalue" | "insertvalue";
  readonly indices: readonly number[];
}

export interface Allocation extends Common {
  readonly opcode: "alloca";
  readonly allocated: Type;
  readonly alignment: number;
}

/** The pointer is the first operand, of a store too. */
export interface Access extends Common {
  readonly opcode: "load" | "store" | "atomicrmw" | "cmpxchg" | "fence";
  readonly alignment: number;
  /** Set for an atomic access. */
  readonly ordering?: string;
  readonly scope?: string;
  /** What an `atomicrmw` does. */
  readonly update?: string;
}

/** A `switch` has its default first, then a block for each operand after the first. A `phi` has one for each. */
export interface Edges extends Common {
  readonly opcode: "br" | "switch" | "phi";
  readonly blocks: readonly Block[];
}

export interface InlineAssembly {
  readonly kind: "asm";
  readonly template: string;
  readonly constraints: string;
}

export interface Parameter {
  readonly type: Type;
  readonly attributes: Attributes;
}

export interface Signature {
  readonly result: Parameter;
  readonly parameters: readonly Parameter[];
  readonly isVariadic: boolean;
}

/** The operands are the arguments. */
export interface Call extends Common {
  readonly opcode: "call";
  readonly callee: Value | InlineAssembly;
  readonly signature: Signature;
  readonly variadicArguments: readonly Parameter[];
}

/** An instruction that no GPU runs, such as `invoke`. It is kept so that the error can give its source line. */
export interface Unsupported extends Common {
  readonly opcode: "unsupported";
  readonly name: string;
}

export type Operation =
  Plain | Comparison | ElementPointer | MemberAccess | Allocation | Access | Edges | Call | Unsupported;

/** `#dbg_declare(...)` or one of its kin. */
export interface DebugRecord {
  readonly name: string;
  readonly operands: readonly Metadata[];
}

export type Instruction = Operation & {
  readonly result: Local | undefined;
  readonly attachments: Attachments;
  /** Those that come just before it. */
  readonly records: readonly DebugRecord[];
  readonly span: Span;
};

export interface Block {
  readonly name: string;
  readonly instructions: readonly Instruction[];
}

interface Named {
  readonly name: string;
  /** With the linkage, the calling convention and the attribute groups' contents. */
  readonly attributes: Attributes;
  readonly attachments: Attachments;
  readonly span: Span;
}

export interface IrFunction extends Named, Signature {
  readonly kind: "function";
  readonly isKernel: boolean;
  /** One for each parameter. */
  readonly arguments: readonly Local[];
  /** Empty for a declaration. */
  readonly blocks: readonly Block[];
}

export interface IrVariable extends Named {
  readonly kind: "variable";
  readonly type: Type;
  readonly addressSpace: number;
  readonly initialiser: Value | undefined;
}

export interface IrAlias extends Named {
  readonly kind: "alias";
  readonly target: Value;
}

export type Global = IrFunction | IrVariable | IrAlias;

export interface IrModule {
  readonly sourceFile: string | undefined;
  readonly globals: ReadonlyMap<string, Global>;
  readonly namedMetadata: Attachments;
  /** The numbered nodes. */
  readonly metadata: readonly MetadataNode[];
}

export const isOneOf = <T extends string>(words: readonly T[], word: string): word is T => words.includes(word as T);

export const isNode = (metadata: Metadata): metadata is MetadataNode =>
  typeof metadata === "object" && metadata.kind === "node";

/** The operation that computes a value, be it an instruction or a constant expression. */
export const operationOf = (value: Value): Operation | undefined =>
  value.kind === "local" ? value.definition : value.kind === "expression" ? value.operation : undefined;

export const constantOf = (value: Value | undefined): bigint | undefined =>
  value?.kind === "scalar" ? value.bits : undefined;

export const calleeName = (operation: Operation): string | undefined =>
  operation.opcode === "call" && operation.callee.kind === "global" ? operation.callee.name : undefined;

/** The type that a pointer parameter passes a copy of. */
export function passedByValue({ attributes }: Parameter): Type | undefined {
  const type = attributes.get("byval");
  return typeof type === "object" ? type : undefined;
}

export function alignmentIn(attributes: Attributes): number | undefined {
  return Number(attributes.get("align")) || undefined;
}

export function successorsOf({ instructions }: Block): readonly Block[] {
  const last = instructions.at(-1);
  return last?.opcode === "br" || last?.opcode === "switch" ? last.blocks : [];
}
