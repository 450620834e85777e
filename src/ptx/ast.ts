import type { Diagnostic, SourceLocation, Span } from "./diagnostics.ts";
import type { Opcode } from "./isa/table.ts";
import type { Dim3, ScalarType, StateSpace } from "./types.ts";

/** A checked module. Names are resolved to objects and scopes are gone, so identity tells declarations apart. */
export interface PtxModule {
  /** The name that diagnostics give the text. */
  readonly file: string;
  readonly text: string;
  readonly version: string;
  readonly target: string;
  /**
   * Module-scope variables, and `.global` and `.const` ones declared inside functions. A register of module scope is a
   * `.local` variable here.
   */
  readonly variables: readonly Variable[];
  /** Kernels and device functions by name. A prototype and its definition are one object. */
  readonly functions: ReadonlyMap<string, PtxFunction>;
}

export type Linkage = "internal" | "visible" | "weak" | "common" | "extern";

export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly space: StateSpace;
  readonly linkage: Linkage;
  /** The element type. */
  readonly type: ScalarType;
  readonly isArray: boolean;
  /** In bytes. Zero for the unsized `.extern .shared` arrays, which all name dynamic shared memory. */
  readonly size: number;
  readonly alignment: number;
  /** Declared with `.ptr`. */
  readonly isPointer: boolean;
  /** Declared as a `.texref` or a `.surfref`. It holds the handle of the texture or image that is bound to it. */
  readonly reference?: "texture" | "surface";
  /** A `.shared` variable that has one starts as zeros in every block. */
  readonly initialiser?: Initialiser;
  readonly span: Span;
}

export interface Initialiser {
  /** May be shorter than the variable; the rest is zero. */
  readonly bytes: Uint8Array;
  readonly relocations: readonly Relocation[];
}

/** Asks for `size` bytes of `target`'s address plus `addend`, from its byte `firstByte` on, at `offset`. */
export interface Relocation {
  readonly offset: number;
  readonly size: number;
  readonly firstByte: number;
  readonly target: Variable | PtxFunction;
  readonly addend: number;
  /** A generic address, not one within the target's state space. */
  readonly generic: boolean;
}

/** A scalar register. A vector register is its elements; of a range such as `%r<100>` only those used exist. */
export interface Register {
  readonly kind: "register";
  readonly name: string;
  readonly type: ScalarType;
  /** Its position in the function's `registers`. */
  readonly index: number;
  /** Its position in a vector register, if it is part of one. */
  readonly element?: number;
  /** It is declared within braces inside the body, and cannot be named outside them. */
  readonly isNested: boolean;
}

/** A vector register appears as its elements, here and among the operands of a call. */
export interface Signature {
  readonly parameters: readonly (Variable | Register)[];
  readonly results: readonly (Variable | Register)[];
}

export interface PtxFunction extends Signature {
  readonly kind: "function";
  readonly name: string;
  readonly isKernel: boolean;
  readonly linkage: Linkage;
  /** From `.maxntid`. */
  readonly maxThreads?: number;
  /** From `.reqntid`. */
  readonly requiredBlock?: Dim3;
  /** Absent when the function is only declared. */
  readonly body?: FunctionBody;
  /** The text that its spans refer to, when it was linked in from another module. */
  readonly origin?: Pick<PtxModule, "file" | "text">;
  readonly span: Span;
}

export interface FunctionBody {
  readonly registers: readonly Register[];
  /** The `.shared`, `.local` and `.param` variables declared in any scope of the body. */
  readonly variables: readonly Variable[];
  readonly labels: readonly Label[];
  /** Running past the last one returns. */
  readonly statements: readonly Statement[];
  /** From its opening brace to its closing one. */
  readonly span: Span;
}

export interface Label {
  readonly name: string;
  /** The index of the statement that follows; the number of statements for a label at the very end. */
  readonly target: number;
}

export type Statement = Instruction | Call | UnsupportedStatement;

interface StatementBase {
  readonly guard?: { readonly register: Register; readonly negated: boolean };
  readonly span: Span;
  readonly source?: SourceLocation;
}

/** An instruction that matched one of its opcode's forms in the instruction table. */
export interface Instruction extends StatementBase {
  readonly kind: "instruction";
  /** The mnemonic up to its first dot: `cp.async.cg` is `cp` with the modifiers `async` and `cg`. */
  readonly opcode: Opcode;
  /** The suffixes that are scalar types, in order: `cvt.rn.f32.s32` has `f32`, `s32`. */
  readonly types: readonly ScalarType[];
  /** All other suffixes, in order and without dots. `shared::cta` is spelled `shared`, `param::…` `param`. */
  readonly modifiers: readonly string[];
  /** The first modifier that names a state space. Absent for generic addressing. */
  readonly space?: StateSpace;
  readonly operands: readonly Operand[];
}

export interface Call extends StatementBase {
  readonly kind: "call";
  /** A register for an indirect call. */
  readonly callee: PtxFunction | Register;
  /** From `.calltargets` or a table of functions, where an indirect call gives one. */
  readonly targets?: readonly PtxFunction[];
  /** `.param` variables appear as `symbol` operands. */
  readonly arguments: readonly Operand[];
  readonly results: readonly Operand[];
}

/** A statement that no device runs. It fails only the kernels that reach it. */
export interface UnsupportedStatement extends StatementBase {
  readonly kind: "unsupported";
  readonly diagnostic: Diagnostic;
}

export type Operand =
  | { readonly kind: "register"; readonly register: Register; readonly negated: boolean }
  /** Already converted to the type that the form gives the operand: unsigned bits of that width, 0 or 1 for `pred`. */
  | { readonly kind: "immediate"; readonly bits: bigint }
  /** A special register without its percent sign: `tid.x`, `laneid`, `envreg1`. `WARP_SZ` is an immediate. */
  | { readonly kind: "special"; readonly name: string }
  /** The address of a variable within its own state space. */
  | { readonly kind: "symbol"; readonly variable: Variable; readonly offset: number }
  | { readonly kind: "function"; readonly function: PtxFunction }
  | AddressOperand
  /** Braces or a vector register. Braces around one scalar are dropped, except in matrix and image instructions. */
  | { readonly kind: "vector"; readonly elements: readonly Operand[] }
  /** `d|p`. */
  | { readonly kind: "pair"; readonly first: Operand; readonly second: Operand }
  /** `_`. */
  | { readonly kind: "sink" }
  | { readonly kind: "label"; readonly label: Label }
  /** The `.branchtargets` list of a `brx.idx`. */
  | { readonly kind: "labels"; readonly labels: readonly Label[] }
  /** `[handle, {x, y}]` of a texture or surface instruction; `[handle]` of a query has no coordinates. */
  | { readonly kind: "image"; readonly handle: Operand; readonly coordinates: readonly Operand[] }
  /** A register with a video instruction's selector, such as `b3210` or `h1`; empty for `vmad`'s plain `-a`. */
  | { readonly kind: "selection"; readonly register: Register; readonly selector: string; readonly negated: boolean };

export interface AddressOperand {
  readonly kind: "address";
  readonly base?: Register | Variable;
  /** Signed. */
  readonly offset: bigint;
}
