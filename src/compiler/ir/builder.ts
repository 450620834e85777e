import type { FaultKind, Place } from "../plan.ts";
import type { Callee } from "./callee.ts";
import { link } from "./cfg.ts";
import { fold } from "./fold.ts";
import type { Graph } from "./graph.ts";
import { type IntrinsicName, intrinsics } from "./intrinsics.ts";
import type { Access, AtomicAccess, Block, Collective, Op, Operations, Value, Variable } from "./ir.ts";
import type { Type } from "./types.ts";

/** A literal takes the type of the operand beside it, and is `u32` alone. With `f32` it is a value, not bits. */
export type Input = Value | number | bigint;

const floatView = new DataView(new ArrayBuffer(4));

export function floatBits(number: number): number {
  floatView.setFloat32(0, number);
  return floatView.getUint32(0);
}

export function floatOf(bits: number): number {
  floatView.setUint32(0, bits);
  return floatView.getFloat32(0);
}

const typeOfBytes = (bytes: number): Type => (bytes <= 4 ? "u32" : bytes === 8 ? "u64" : "u32x4");

/** Appends to a block, folding as it goes. See `Operations` for what each operation means. */
export class Builder {
  readonly graph: Graph;
  block: Block;
  place: Place | undefined;
  /** How many values it has built that did not fold away. */
  appendedValues = 0;

  constructor(graph: Graph, block: Block = graph.entry) {
    this.graph = graph;
    this.block = block;
  }

  emit<O extends Op>(op: O, type: Type, args: Value[], data: Operations[O]): Value {
    return this.insert(this.graph.create(op, type, args, data));
  }

  /** Appends a value that is in no block, unless it folds to another. */
  insert(value: Value): Value {
    return fold(this, value) ?? this.append(value);
  }

  /** Appends a value that was taken out of another block, as it is. */
  adopt(value: Value): void {
    value.block = this.block;
    this.block.values.push(value);
  }

  protected append(value: Value): Value {
    value.block = this.block;
    value.place ??= this.place;
    this.block.values.push(value);
    this.appendedValues++;
    return value;
  }

  u32(bits: number | bigint): Value {
    return this.graph.constant("u32", bits);
  }
  u64(bits: number | bigint): Value {
    return this.graph.constant("u64", bits);
  }
  f32(number: number): Value {
    return this.graph.constant("f32", floatBits(number));
  }
  bool(truth: boolean): Value {
    return this.graph.constant("bool", Number(truth));
  }

  zero(type: Type): Value {
    return this.graph.constant(type, 0);
  }

  value(input: Input, type: Type = "u32"): Value {
    if (typeof input === "object") return input;
    return type === "f32" ? this.f32(Number(input)) : this.graph.constant(type, input);
  }

  /** Any operation on two operands of one type. */
  binary(op: Op, left: Input, right: Input, result?: Type): Value {
    const type = typeof left === "object" ? left.type : typeof right === "object" ? right.type : "u32";
    return this.emit(op, result ?? type, [this.value(left, type), this.value(right, type)], undefined);
  }

  add(a: Input, b: Input): Value {
    return this.binary("add", a, b);
  }
  sub(a: Input, b: Input): Value {
    return this.binary("sub", a, b);
  }
  mul(a: Input, b: Input): Value {
    return this.binary("mul", a, b);
  }
  and(a: Input, b: Input): Value {
    return this.binary("and", a, b);
  }
  or(a: Input, b: Input): Value {
    return this.binary("or", a, b);
  }
  xor(a: Input, b: Input): Value {
    return this.binary("xor", a, b);
  }
  not(a: Value): Value {
    return this.emit("not", a.type, [a], undefined);
  }
  shl(a: Input, amount: Input): Value {
    return this.#shift("shl", a, amount);
  }
  shr(a: Input, amount: Input): Value {
    return this.#shift("shr", a, amount);
  }
  sar(a: Input, amount: Input): Value {
    return this.#shift("sar", a, amount);
  }
  eq(a: Input, b: Input): Value {
    return this.binary("eq", a, b, "bool");
  }
  ne(a: Input, b: Input): Value {
    return this.binary("ne", a, b, "bool");
  }
  ult(a: Input, b: Input): Value {
    return this.binary("ult", a, b, "bool");
  }
  ule(a: Input, b: Input): Value {
    return this.binary("ule", a, b, "bool");
  }
  slt(a: Input, b: Input): Value {
    return this.binary("slt", a, b, "bool");
  }
  sle(a: Input, b: Input): Value {
    return this.binary("sle", a, b, "bool");
  }

  #shift(op: Op, shifted: Input, amount: Input): Value {
    const value = this.value(shifted);
    return this.emit(op, value.type, [value, this.value(amount)], undefined);
  }

  select(condition: Value, ifTrue: Input, ifFalse: Input): Value {
    const type = typeof ifTrue === "object" ? ifTrue.type : typeof ifFalse === "object" ? ifFalse.type : "u32";
    return this.emit("select", type, [condition, this.value(ifTrue, type), this.value(ifFalse, type)], undefined);
  }

  /** `fneg`, `fabs` or `fma`. */
  float(op: Op, ...args: Input[]): Value {
    return this.emit(
      op,
      "f32",
      args.map((arg) => this.value(arg, "f32")),
      undefined,
    );
  }

  asFloat(bits: Value): Value {
    return bits.type === "f32" ? bits : this.emit("asFloat", "f32", [bits], undefined);
  }
  asBits(value: Value): Value {
    return value.type === "f32" ? this.emit("asBits", "u32", [value], undefined) : value;
  }
  pack(lo: Input, hi: Input): Value {
    return this.emit("pack", "u64", [this.value(lo), this.value(hi)], undefined);
  }
  lo(value: Value): Value {
    return value.type === "u32" ? value : this.emit("lo", "u32", [value], undefined);
  }
  hi(value: Value): Value {
    return this.emit("hi", "u32", [value], undefined);
  }
  zext(value: Value): Value {
    return value.type === "u64" ? value : this.emit("zext", "u64", [value], undefined);
  }
  sext(value: Value): Value {
    return value.type === "u64" ? value : this.emit("sext", "u64", [value], undefined);
  }

  /** Extends the low `bits` of a `u32` over the whole word. */
  extend(value: Value, bits: number, signed: boolean): Value {
    if (bits >= 32) return value;
    return signed ? this.sar(this.shl(value, 32 - bits), 32 - bits) : this.and(value, 2 ** bits - 1);
  }

  /** One, two, four or eight words as a single value. */
  join(words: Value[]): Value {
    if (words.length <= 2) return words.length === 1 ? words[0] : this.pack(words[0], words[1]);
    return this.emit("vector", words.length === 4 ? "u32x4" : "u32x8", words, undefined);
  }

  /** Word `index` of any value but a `bool`. */
  extract(value: Value, index: number): Value {
    if (value.type === "u64") return index === 0 ? this.lo(value) : this.hi(value);
    if (value.type === "u32" || value.type === "f32") return this.asBits(value);
    return this.emit("extract", "u32", [value], index);
  }

  /** Constant arguments are safe: they never make a WGSL const-expression. */
  call(target: IntrinsicName | Callee, ...args: Input[]): Value {
    const callee = typeof target === "string" ? intrinsics[target] : this.graph.declare(target);
    const values = args.map((arg, at) => this.value(arg, callee.parameters[at]));
    return this.emit(callee.hasEffects ? "effect" : "call", callee.result, values, callee);
  }

  /** The same operation on the same operands, with other data. */
  amend<O extends Op>(value: Value & { op: O }, data: Operations[O]): Value {
    return this.emit<O>(value.op, value.type, value.args, data);
  }

  /** The argument block's word at a byte offset. */
  argument(offset: number): Value {
    return this.graph.word({ kind: "argument", offset });
  }

  load(access: Access, address: Value): Value {
    return this.emit("load", typeOfBytes(access.bytes), [address], access);
  }

  /** A narrow store takes the low bytes of `value`. */
  store(access: Access, address: Value, value: Input): void {
    this.emit("store", "void", [address, this.value(value, typeOfBytes(access.bytes))], access);
  }

  /** Gives the old value. `compareExchange` takes the expected value, then the new one. */
  atomic(access: AtomicAccess, address: Value, ...operands: Input[]): Value {
    const type = typeOfBytes(access.bytes);
    return this.emit("atomic", type, [address, ...operands.map((operand) => this.value(operand, type))], access);
  }

  /** `args` are the published words, then the private arguments. */
  collective(collective: Collective, mask: Input, ...args: Value[]): Value {
    const callee = this.graph.declare(collective.callee);
    return this.emit("collective", callee.result, [this.value(mask), ...args], { ...collective, callee });
  }

  /** An operation with no data and no result, such as `barrier` or `fence`. */
  perform(op: Op, ...args: Value[]): void {
    this.emit(op, "void", args, undefined);
  }

  /** Reports a fault at the current place. The thread runs on. */
  fault(kind: FaultKind, message: string): void {
    this.emit("fault", "void", [], { kind, message });
  }

  variable(name: string, initial: Value): Variable {
    const variable = { name, type: initial.type };
    this.set(variable, initial);
    return variable;
  }

  get(variable: Variable): Value {
    const known = this.block.assigned?.get(variable);
    if (known) return known;
    const value = this.append(this.graph.create("get", variable.type, [], variable));
    this.set(variable, value);
    return value;
  }

  set(variable: Variable, value: Input): void {
    this.block.assigned ??= new Map();
    this.block.assigned.set(variable, this.value(value, variable.type));
  }

  jump(target: Block): void {
    link(this.block, target);
  }

  branch(condition: Value, ifTrue: Block, ifFalse: Block): void {
    link(this.block, ifTrue);
    if (ifFalse === ifTrue) return;
    link(this.block, ifFalse);
    this.block.condition = condition;
    this.block.place = this.place;
  }

  switch(selector: Value, targets: Iterable<readonly [number, Block]>, otherwise: Block): void {
    const cases = new Map<Block, number[]>();
    for (const [number, target] of targets) {
      if (target !== otherwise && !cases.get(target)?.push(number)) cases.set(target, [number]);
    }
    for (const target of [...cases.keys(), otherwise]) link(this.block, target);
    if (cases.size === 0) return;
    this.block.condition = selector;
    this.block.cases = [...cases.values()];
    this.block.place = this.place;
  }

  /** An `if`. Results leave it through variables. */
  when(condition: Value, then: () => void, otherwise?: () => void): void {
    const [first, done] = [this.graph.addBlock(), this.graph.addBlock()];
    const second = otherwise ? this.graph.addBlock() : done;
    this.branch(condition, first, second);
    this.block = first;
    then();
    this.jump(done);
    if (otherwise) {
      this.block = second;
      otherwise();
      this.jump(done);
    }
    this.block = done;
  }

  /** Repeats `body` until one of its calls of `breakIf` has a true condition. */
  loop(body: (breakIf: (condition: Value) => void) => void): void {
    const [header, done] = [this.graph.addBlock(), this.graph.addBlock()];
    this.jump(header);
    this.block = header;
    body((condition) => {
      const next = this.graph.addBlock();
      this.branch(condition, done, next);
      this.block = next;
    });
    this.jump(header);
    this.block = done;
  }
}
