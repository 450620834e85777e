import type { Instruction, Operand, PtxModule, Variable as PtxVariable, Register } from "../../ptx/ast.ts";
import { InternalError, LINKING_ADVICE } from "../../ptx/diagnostics.ts";
import { functionAddress } from "../../ptx/layout.ts";
import { bitsOf, isSigned, type ScalarType, type StateSpace } from "../../ptx/types.ts";
import type { Compilation } from "../compilation.ts";
import { Builder } from "../ir/builder.ts";
import type { Graph } from "../ir/graph.ts";
import type { Access, Block, Value, Variable } from "../ir/ir.ts";
import type { CompileOptions, FaultKind, GeneralFormName } from "../plan.ts";
import type { Target } from "../target.ts";
import { Frame, registerType } from "./frame.ts";
import type { Lowering } from "./lowering.ts";
import { readSpecial } from "./specials.ts";
import { Stack } from "./stack.ts";
import { Symbols } from "./symbols.ts";

/** The state of a kernel's lowering to IR, and the meaning of operands within it. */
export class KernelLowering implements Lowering {
  readonly compilation: Compilation;
  readonly b: Builder;
  readonly module: PtxModule;
  readonly target: Target;
  readonly options: CompileOptions;
  readonly symbols: Symbols;
  readonly stack: Stack;
  /** Where every thread ends. */
  readonly exit: Block;
  readonly clock: Variable = { name: "clock", type: "u64" };
  frame: Frame;
  /** The guard of an instruction that has no effect but on registers, which then needs no branch. */
  guard: Value | undefined;
  readonly #carry: Variable = { name: "carry", type: "bool" };

  constructor(graph: Graph, compilation: Compilation) {
    this.compilation = compilation;
    this.module = compilation.module;
    this.target = compilation.target;
    this.options = compilation.options;
    this.b = new Builder(graph);
    this.symbols = new Symbols(compilation);
    this.stack = new Stack(this);
    this.frame = new Frame(graph, compilation.entry, false);
    this.exit = this.frame.end;
  }

  read(operand: Operand, type: ScalarType): Value {
    const { b } = this;
    const value = this.#bits(operand, type);
    const bits = bitsOf(type);
    if (bits === 1 || bits === 128) return value;
    if (bits === 64) return b.zext(value);
    const word = b.extract(value, 0);
    if (type === "f32") return b.asFloat(word);
    const isClean = operand.kind === "register" && bitsOf(operand.register.type) <= bits && !isSigned(type);
    return isClean || operand.kind === "selection" ? word : b.extend(word, bits, isSigned(type));
  }

  #bits(operand: Operand, type: ScalarType): Value {
    const { b } = this;
    switch (operand.kind) {
      case "register":
      case "selection": {
        const value = b.get(this.frame.register(operand.register));
        return operand.negated && value.type === "bool" ? b.not(value) : value;
      }
      case "immediate":
        return b.graph.constant(registerType(type), operand.bits);
      case "special":
        return readSpecial(this, operand.name);
      case "symbol":
        return b.add(this.addressOf(operand.variable), operand.offset);
      case "function":
        return b.u64(functionAddress(this.module, operand.function));
      case "sink":
        return b.zero(registerType(type));
      default:
        throw new InternalError(`a ${operand.kind} operand was read as a scalar`);
    }
  }

  write(operand: Operand, value: Value, type: ScalarType): void {
    if (operand.kind === "sink") return;
    if (operand.kind !== "register" && operand.kind !== "selection") {
      throw new InternalError(`a ${operand.kind} operand was written as a scalar`);
    }
    this.writeRegister(operand.register, value, type);
  }

  /** A register narrower than a word is kept zero-extended. */
  writeRegister(register: Register, value: Value, type: ScalarType): void {
    const { b } = this;
    const [bits, room] = [bitsOf(type), bitsOf(register.type)];
    let stored = b.asBits(value);
    if (stored.type === "u32") {
      if (bits < room) stored = b.extend(stored, bits, isSigned(type));
      stored = room === 64 ? (isSigned(type) ? b.sext(stored) : b.zext(stored)) : b.extend(stored, room, false);
    }
    if (stored.block) stored.name ??= register.name;
    if (stored.op === "asBits") stored.args[0].name ??= register.name;
    this.#assign(this.frame.register(register), stored);
  }

  #assign(variable: Variable, value: Value): void {
    const { b, guard } = this;
    b.set(variable, guard ? b.select(guard, value, b.get(variable)) : value);
  }

  carry(): Value {
    return this.b.get(this.#carry);
  }

  setCarry(value: Value): void {
    this.#assign(this.#carry, value);
  }

  addressOf(variable: PtxVariable): Value {
    return (
      this.frame.addressOf(this.b, variable) ??
      this.symbols.addressOf(this.b, variable) ??
      this.unsupported(`${variable.name} is declared but not defined`, LINKING_ADVICE)
    );
  }

  /** Outside a kernel's own parameter list, a `.param` variable that has an address lives in local memory. */
  actualSpace(space: StateSpace, variable?: PtxVariable): StateSpace {
    const isKernels = variable ? this.symbols.isKernelParameter(variable) : this.frame.fn.isKernel;
    return space === "param" && !isKernels ? "local" : space;
  }

  toGeneric(space: StateSpace, address: Value): Value {
    const { b } = this;
    if (space === "global") return b.zext(address);
    // Signed, as a base may lie before the start until an offset is added to it.
    if (space === "const") return b.add(this.symbols.hiddenPointer(b, "constants"), b.sext(b.lo(address)));
    return b.emit("window", "u64", [b.lo(address)], space);
  }

  address(instruction: Pick<Instruction, "space">, operand: Operand): { space: Access["space"]; address: Value } {
    if (operand.kind !== "address") throw new InternalError(`a ${operand.kind} operand was read as an address`);
    const { b } = this;
    const { base, offset } = operand;
    const variable = base?.kind === "variable" ? base : undefined;
    const start = !base ? b.u64(0) : base.kind === "variable" ? this.addressOf(base) : b.get(this.frame.register(base));
    const named = variable?.space ?? instruction.space;
    const space = named && this.actualSpace(named, variable);
    if (!space) return { space: "generic", address: b.add(b.zext(start), offset) };
    if (space === "global" || space === "const") {
      return { space: "global", address: b.add(this.toGeneric(space, start), offset) };
    }
    return { space, address: b.add(b.lo(start), offset) };
  }

  lane(): Value {
    return this.b.and(this.b.graph.threadIndex(this.compilation.threads), 31);
  }

  heap(): { address: Value; bytes: Value } {
    return { address: this.symbols.hiddenPointer(this.b, "heap"), bytes: this.b.graph.word({ kind: "heapBytes" }) };
  }

  /** Jumps away; what is built next is unreachable. */
  leave(target: Block): void {
    this.b.jump(target);
    this.b.block = this.b.graph.addBlock();
  }

  fault(kind: FaultKind, message: string): void {
    this.b.fault(kind, message);
    this.leave(this.exit);
  }

  note(form: GeneralFormName, reason: string): void {
    this.compilation.report.note(form, this.b.place, reason);
  }

  unsupported(cause: string, remedy: string): never {
    throw this.compilation.report.error("unsupported-on-webgpu", this.b.place, cause, remedy);
  }
}

export type LowerInternal = (context: KernelLowering, instruction: Instruction) => void;
