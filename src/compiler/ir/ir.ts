/** The SSA form of one kernel, with all its calls inlined. */
import type { StateSpace } from "../../ptx/types.ts";
import type { FaultSite, Place, ShaderWord } from "../plan.ts";
import type { Region } from "./regions.ts";

/** Doubles are `u64` bit patterns and halves are `u32` ones. In WGSL `u64` is `vec2u`, low word first. */
export type Type = "void" | "bool" | "u32" | "f32" | "u64" | "u32x4" | "u32x8";

export const wordsIn: Readonly<Record<Type, number>> = { void: 0, bool: 1, u32: 1, f32: 1, u64: 2, u32x4: 4, u32x8: 8 };

/** A WGSL function: a built-in, one from `shaders/`, or one generated on the spot. */
export interface Callee {
  readonly name: string;
  /** The text of a generated function. Equal names must mean equal text. */
  readonly source?: string;
}

export interface Access {
  /** The address is `u64` for `global` and `generic`, and a `u32` offset otherwise. */
  readonly space: Exclude<StateSpace, "const"> | "generic";
  /** 1, 2, 4, 8 or 16, and naturally aligned. Narrow loads are zero-extended. */
  readonly bytes: number;
  /** `ordered` is any of relaxed, acquire and release. */
  readonly order?: "volatile" | "ordered";
  /** Part of one of our own algorithms, in which no thread waits for this to change. */
  readonly neverAwaited?: boolean;
  /** The data is `f32`, which only chooses the binding's element type. */
  readonly float?: boolean;
  /** Where it may land. `resolveAddresses` sets it. */
  readonly regions?: readonly Region[];
  /** The one allocation that an access through the table was traced to, if any. */
  readonly traced?: Region;
}

export type AtomicKind =
  | "add"
  | "and"
  | "or"
  | "xor"
  | "exchange"
  | "compareExchange"
  | "increment"
  | "decrement"
  | "umin"
  | "umax"
  | "smin"
  | "smax"
  /** Adds floats of the access's width. */
  | "floatAdd"
  | "bfloatAdd"
  | "halfPairAdd"
  | "bfloatPairAdd";

export interface AtomicAccess extends Access {
  readonly kind: AtomicKind;
}

/**
 * A warp-wide operation: `fn(members: u32, lane: u32, published..., private...)`, where `members` are the lanes that
 * take part. It reads lane `l`'s copy of its `i`th published word `own` as `peer(own, i, l)`. All members must make
 * the same calls of `peer` in the same order, outside any branch that depends on the lane.
 */
export interface Collective {
  readonly fn: Callee;
  /** A quicker function of the same signature for 32-wide subgroups. */
  readonly subgroupFn?: Callee;
  /** How many `u32` arguments, after the mask, other lanes may read. */
  readonly published: number;
  /** Without it `members` is only the mask, which may name lanes that have exited. */
  readonly needsMembers?: boolean;
  /** Takes whichever lanes arrive together instead of waiting for the mask's. */
  readonly opportunistic?: boolean;
  /** All members get the same result. */
  readonly sameForAll?: boolean;
}

/** A mutable name. Translation uses these for registers, and `promoteVariables` turns them into SSA values. */
export interface Variable {
  readonly type: Type;
  readonly name: string;
}

/** A piece of each thread's local memory that has no address yet. */
export interface LocalObject {
  readonly size: number;
  readonly alignment: number;
}

type Bare<Ops extends string> = Record<Ops, undefined>;

/** Each operation, with the data that it carries besides its arguments. */
export interface Operations
  extends Bare<
    // On u32 and u64; the logical ones on bool too. A shift's amount is a u32, taken modulo the width.
    | "add"
    | "sub"
    | "mul"
    | "and"
    | "or"
    | "xor"
    | "not"
    | "shl"
    | "shr"
    | "sar"
    | "eq"
    | "ne"
    | "ult"
    | "ule"
    | "slt"
    | "sle"
    // On u32 alone. As in WGSL, x / 0 and INT_MIN / -1 give the dividend, and their remainders are 0.
    | "udiv"
    | "urem"
    | "sdiv"
    | "srem"
    | "umin"
    | "umax"
    | "smin"
    | "smax"
    | "mulhi"
    // On f32, as the device does them: NaN, infinities and denormals need care.
    | "fadd"
    | "fsub"
    | "fmul"
    | "fdiv"
    | "fma"
    | "fneg"
    | "fabs"
    | "feq"
    | "flt"
    | "fle"
    | "asFloat"
    | "asBits"
    | "pack"
    | "lo"
    | "hi"
    | "zext"
    | "sext"
    | "vector"
    // (condition, ifTrue, ifFalse)
    | "select"
    | "phi"
    | "threadIndex"
    // The number of the iteration of a structured loop.
    | "turn"
    // A block-wide barrier; a fence between blocks; a warp barrier (mask); the step that lanes keep without one.
    | "barrier"
    | "fence"
    | "warpSync"
    | "lockstep"
    // In a polling loop: let the block's other threads run; let the grid's other blocks run.
    | "yield"
    | "suspend"
    // Every thread casts a vote (bool), then the workgroup meets to learn whether any was true.
    | "vote"
    | "voteResult"
    // A barrier that orders only the exchange.
    | "exchangeBarrier"
  > {
  /** Bits: a bigint for `u64`, else a number. */
  const: number | bigint;
  word: ShaderWord;
  /** The axis. */
  blockIndex: number;
  /** The word's index. */
  extract: number;
  /** The generic address of an offset in this space. */
  window: "shared" | "local" | "param";
  localAddress: LocalObject;
  /** A function of its arguments alone. */
  call: Callee;
  effect: Callee;
  load: Access;
  store: Access;
  atomic: AtomicAccess;
  collective: Collective;
  fault: Pick<FaultSite, "kind" | "message">;
  /** The variable's value on entry to the block. */
  get: Variable;
  /** A variable that stays mutable in WGSL. */
  read: Variable;
  write: Variable;
  /** One element of a region's array: (index) and (index, value), with a `component` of a vector after the index. */
  readElement: ElementAccess;
  writeElement: ElementAccess;
}

export interface ElementAccess {
  readonly region: Region;
  readonly component: boolean;
}

export type Op = keyof Operations;

interface Node<O extends Op> {
  readonly id: number;
  readonly op: O;
  readonly type: Type;
  args: Value[];
  readonly data: Operations[O];
  /** Absent for leaves, which are available everywhere. */
  block: Block | undefined;
  place: Place | undefined;
  /** A hint for the WGSL name. */
  name: string | undefined;
  /** Stands in for this value in every use; `resolve` follows it. */
  replacement: Value | undefined;
  /** The bounds of a `u32` as an unsigned number. */
  min: number;
  max: number;
  /** How many low bits of an integer are surely zero. */
  lowZeros: number;
}

export type Value = { [O in Op]: Node<O> }[Op];
export type ValueOf<O extends Op> = Extract<Value, { op: O }>;

/**
 * With no successor a block ends the thread, and with one it jumps. Otherwise a `bool` condition takes the first
 * successor when true, and a `u32` one takes the successor whose `cases` list it, or else the last.
 */
export class Block {
  readonly id: number;
  label: string | undefined;
  /** Their arguments are in the order of `predecessors`. */
  phis: Value[] = [];
  values: Value[] = [];
  /** No block is listed twice, here or in `successors`. */
  predecessors: Block[] = [];
  successors: Block[] = [];
  condition: Value | undefined;
  cases: number[][] | undefined;
  /** Where its branch stands. */
  place: Place | undefined;
  /** The variables that it sets, with their values at its end. */
  assigned: Map<Variable, Value> | undefined;
  /** Its position in `Graph.blocks`. */
  order = -1;

  constructor(id: number, label?: string) {
    this.id = id;
    this.label = label;
  }
}

export function resolve(value: Value): Value {
  let current = value;
  while (current.replacement) current = current.replacement;
  if (current !== value) value.replacement = current;
  return current;
}

/** Records what an analysis has found out about an operation. Several values may share their data, so it is copied. */
export function annotate<O extends Op>(value: Node<O>, findings: Partial<Operations[O]> & object): void {
  Object.assign(value, { data: { ...(value.data as object), ...findings } });
}

/** The bits of a constant of at most 32 bits. */
export const numberOf = (value: Value): number | undefined =>
  value.op === "const" && typeof value.data === "number" ? value.data : undefined;

/** The bits of any constant. */
export const bigintOf = (value: Value): bigint | undefined => (value.op === "const" ? BigInt(value.data) : undefined);

const synchronising: ReadonlySet<Op> = new Set<Op>([
  "barrier",
  "warpSync",
  "lockstep",
  "collective",
  "yield",
  "suspend",
]);
const acting: ReadonlySet<Op> = new Set<Op>([
  ...synchronising,
  "effect",
  "store",
  "atomic",
  "fault",
  "fence",
  "write",
  "writeElement",
  "vote",
  "voteResult",
  "exchangeBarrier",
]);
const positional: ReadonlySet<Op> = new Set<Op>([...acting, "load", "readElement", "read", "get", "phi"]);

/** Waits for, or gives way to, other threads. */
export const synchronises = (value: Value): boolean => synchronising.has(value.op);

/** Must run even if nothing uses it. */
export const hasEffect = (value: Value): boolean =>
  acting.has(value.op) || (value.op === "load" && value.data.order !== undefined);

/** Depends on its arguments alone, so it may be shared or moved. */
export const isPure = (op: Op): boolean => !positional.has(op);
