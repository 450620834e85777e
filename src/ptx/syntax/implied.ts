/**
 * Some operands stand for work that no device should have to know of: a register plus a constant, a texture reference,
 * and a register of the module. Each becomes a register of the function, and instructions round the statement.
 */
import type { Instruction, Operand, Register, Statement, Variable } from "../ast.ts";
import type { Span } from "../diagnostics.ts";
import { registersReadBy, registersWrittenBy } from "../liveness.ts";
import { bitsOf, bytesOf, type ScalarType } from "../types.ts";
import type { Storage } from "./declarations.ts";
import type { Scope } from "./scopes.ts";

type ImpliedInstruction = Pick<Instruction, "opcode" | "types" | "modifiers" | "space" | "operands">;

const operandOf = (register: Register): Operand => ({ kind: "register", register, negated: false });
const immediate = (bits: bigint): Operand => ({ kind: "immediate", bits });

function access(opcode: "ld" | "st", register: Register, base: Variable): ImpliedInstruction {
  const operands: Operand[] = [operandOf(register), { kind: "address", base, offset: 0n }];
  return {
    opcode,
    types: [`b${8 * bytesOf(register.type)}` as ScalarType],
    modifiers: [base.space],
    space: base.space,
    operands: opcode === "ld" ? operands : operands.reverse(),
  };
}

/** The implied instructions of one function. */
export class ImpliedInstructions {
  readonly #scope: Scope;
  readonly #module: Storage;
  readonly #before: ImpliedInstruction[] = [];
  /** The function's own copy of each register of the module, and the variable that each copy is kept in. */
  readonly #copies = new Map<Register, Register>();
  readonly #homes = new Map<Register, Variable>();

  /** `scope` holds the function's parameters. */
  constructor(scope: Scope, module: Storage) {
    this.#scope = scope;
    this.#module = module;
  }

  sum(register: Register, addend: bigint): Register {
    const width = bitsOf(register.type);
    const result = this.#scope.createRegister(`${register.name}+${addend}`, register.type);
    const operands = [operandOf(result), operandOf(register), immediate(BigInt.asUintN(width, addend))];
    this.#before.push({ opcode: "add", types: [`u${width}` as ScalarType], modifiers: [], operands });
    return result;
  }

  /** The handle of what a texture or surface reference is bound to. */
  handle(reference: Variable): Register {
    const result = this.#scope.createRegister(reference.name, "u64");
    this.#before.push(access("ld", result, reference));
    return result;
  }

  /** The function's copy of a register of the module. */
  copyOf(register: Register, span: Span): Register {
    const copy = this.#copies.get(register) ?? this.#scope.createRegister(register.name, register.type);
    this.#copies.set(register, copy);
    this.#homes.set(copy, this.#module.homeOf(register, span));
    return copy;
  }

  /** The statement whose operands have just been read, with all that they imply. */
  expand(statement: Statement): Statement[] {
    if (this.#before.length === 0 && this.#homes.size === 0) return [statement];
    const { span, source, guard } = statement;
    const complete = (implied: ImpliedInstruction): Statement => ({ kind: "instruction", ...implied, span, source });
    const statements = [...this.#before.splice(0).map(complete), statement];
    const written = registersWrittenBy(statement);
    const read = new Set([...statements.flatMap(registersReadBy), ...(guard ? written : [])]);
    return [
      ...[...read].flatMap((copy) => this.#load(copy)).map(complete),
      ...statements,
      ...written.flatMap((copy) => this.#store(copy)).map(complete),
    ];
  }

  #load(copy: Register): ImpliedInstruction[] {
    const home = this.#homes.get(copy);
    if (!home) return [];
    const word = this.#wordFor(copy);
    const load = access("ld", word, home);
    const operands = [operandOf(copy), operandOf(word), immediate(0n)];
    return word === copy ? [load] : [load, { opcode: "setp", types: ["b32"], modifiers: ["ne"], operands }];
  }

  #store(copy: Register): ImpliedInstruction[] {
    const home = this.#homes.get(copy);
    if (!home) return [];
    const word = this.#wordFor(copy);
    const store = access("st", word, home);
    const operands = [operandOf(word), immediate(1n), immediate(0n), operandOf(copy)];
    return word === copy ? [store] : [{ opcode: "selp", types: ["b32"], modifiers: [], operands }, store];
  }

  /** Memory cannot hold a predicate. */
  #wordFor(register: Register): Register {
    return register.type === "pred" ? this.#scope.createRegister(register.name, "b32") : register;
  }
}
