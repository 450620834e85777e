/** Gives the names of a scope their values in one thread. */
import { addressOf, LOCAL_WINDOW, PARAM_WINDOW } from "../../ptx/addresses.ts";
import type { Register, Variable } from "../../ptx/ast.ts";
import type { SourceVariable } from "../../ptx/debug-info/debug-info.ts";
import { arrayOf, pointerTo, type SourceType, VOID } from "../../ptx/debug-info/source-types.ts";
import { brief } from "../../ptx/diagnostics.ts";
import { UsageError } from "../../runtime/errors.ts";
import { regionAt } from "../machine/addressing.ts";
import { extentAt, threadIdOf } from "../machine/faults.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { Frame, Warp } from "../machine/state.ts";
import type { AssignmentLog, RecordedHome } from "./assignments.ts";
import { BOOL, INT, registerType, vectorType } from "./built-in-types.ts";
import { type Datum, datumOf, findMember, type MemoryView, NO_MEMORY, pointee } from "./datum.ts";
import type { Environment } from "./evaluate.ts";
import { readRegister } from "./registers.ts";
import type { Scope } from "./scope.ts";
import { mayBeStale } from "./staleness.ts";

/** One call of a function by one thread. */
export interface Activation {
  readonly warp: Warp;
  readonly lane: number;
  readonly frame: Frame;
  /** Its registers, which a recursive call has moved out of the function's bank. */
  readonly bank: Int32Array;
  readonly log: AssignmentLog;
}

const VECTORS = {
  threadIdx: vectorType("uint3"),
  blockIdx: vectorType("uint3"),
  blockDim: vectorType("dim3"),
  gridDim: vectorType("dim3"),
};

export const BUILT_INS = [...Object.keys(VECTORS), "warpSize"];

const CONSTANTS = new Map([
  ["warpSize", datumOf(INT, BigInt(WARP_SIZE))],
  ["true", datumOf(BOOL, 1n)],
  ["false", datumOf(BOOL, 0n)],
  ["nullptr", datumOf(pointerTo(VOID), 0n)],
  ["NULL", datumOf(pointerTo(VOID), 0n)],
]);

function viewOf({ warp, lane, log: { onStack } }: Activation): MemoryView {
  const split = (address: bigint) => ({
    region: regionAt(warp, lane, undefined, Number(address >> 32n)),
    offset: Number(BigInt.asUintN(32, address)),
  });
  return {
    read(address, size) {
      const { region, offset } = split(address);
      if (!region || offset + size > region.size) return "unreadable";
      if (onStack.isUnset(region, offset, size)) return "not set yet";
      return region.bytes.subarray(offset, offset + size).reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
    },
    locate(address) {
      const { region, offset } = split(address);
      if (!region || offset > region.size) return undefined;
      const { name, start } = onStack.variableAt(region, offset) ?? extentAt(warp, region, offset);
      const label = offset === start ? name : `${name}${offset < start ? "" : "+"}${offset - start}`;
      return { space: region.space, address: region.space === "global" ? address : BigInt(offset), label };
    },
  };
}

function homeOf(variable: SourceVariable, { warp, frame, lane, log }: Activation): RecordedHome | undefined {
  const { location } = variable;
  return location.kind === "register" || location.kind === "list" ? log.homeOf(warp, frame, lane, variable) : location;
}

/** Without a thread, every name has its type and no value, which is enough to check an expression. */
export class ScopeEnvironment implements Environment {
  readonly memory: MemoryView;
  readonly #scope: Scope;
  readonly #activation: Activation | undefined;

  constructor(scope: Scope, activation?: Activation) {
    this.memory = activation ? viewOf(activation) : NO_MEMORY;
    this.#scope = scope;
    this.#activation = activation;
  }

  findType(name: string): SourceType | undefined {
    return this.#scope.symbols.info?.types.get(name);
  }

  lookUp(name: string): Datum {
    const found = this.find(name);
    if (found) return found;
    const { symbols, name: where } = this.#scope;
    if (name[0] === "%") throw new UsageError(`${where} uses no register ${brief(name)}`);
    if (symbols.scope) throw new UsageError(`there is no variable ${brief(name)} at this point of ${where}`);
    const reason = symbols.problem ?? "it has no debug information; compile it with -G";
    throw new UsageError(`cannot find ${brief(name)} in ${where}: ${reason}`);
  }

  find(name: string): Datum | undefined {
    const { variables, symbols } = this.#scope;
    const local = variables.find((variable) => variable.name === name);
    if (local) return this.read(local);
    const register = symbols.definition.body?.registers.find((each) => each.name === name && name[0] === "%");
    if (register) return this.#register(register);
    return this.#memberOfThis(name) ?? this.builtIn(name) ?? this.#global(name) ?? this.#enumerator(name);
  }

  builtIn(name: string): Datum | undefined {
    if (!Object.hasOwn(VECTORS, name)) return CONSTANTS.get(name);
    const type = VECTORS[name as keyof typeof VECTORS];
    if (!this.#activation) return { type, at: "not set yet" };
    const { warp, lane } = this.#activation;
    const [{ thread, block }, { launch }] = [threadIdOf(warp, lane), warp.grid];
    const axes = { threadIdx: thread, blockIdx: block, blockDim: launch.block, gridDim: launch.grid }[name] ?? [];
    return { type, at: { bits: axes.reduceRight((bits, axis) => (bits << 32n) | BigInt(axis), 0n) } };
  }

  #isArgument({ isParameter }: SourceVariable): boolean {
    const { symbols, pc, isInlined } = this.#scope;
    return isParameter && !isInlined && pc < symbols.prologueEnd;
  }

  /** Whether an assignment that the compiler deleted may have come after the value that `read` gives. */
  mayBeStale(variable: SourceVariable): boolean {
    if (!this.#activation || this.#isArgument(variable)) return false;
    const home = homeOf(variable, this.#activation);
    return home !== undefined && mayBeStale(variable, home, this.#activation.frame.routine, this.#scope.pc);
  }

  read(variable: SourceVariable): Datum {
    const { type } = variable;
    if (!this.#activation) return { type, at: "not set yet" };
    if (this.#isArgument(variable)) return this.#argument(variable, this.#activation);
    const home = homeOf(variable, this.#activation);
    if (!home) return { type, at: "not set yet" };
    if (home.kind === "constant") return { type, at: { bits: home.bits } };
    const found = home.kind === "memory" ? this.#placeOf(home.symbol, this.#activation) : undefined;
    if (!found || home.kind !== "memory") return { type, at: "optimised out" };
    const isUnsized = type.kind === "array" && type.length === 0 && type.element.size > 0;
    return {
      type: isUnsized ? arrayOf(type.element, Math.floor(found.size / type.element.size)) : type,
      at: { address: BigInt.asUintN(64, found.address + BigInt(home.offset)) },
    };
  }

  /** A parameter as the caller passed it. */
  #argument(variable: SourceVariable, activation: Activation): Datum {
    const { type } = variable;
    const { scope, definition } = this.#scope.symbols;
    const parameters = scope?.variables.filter(({ isParameter }) => isParameter) ?? [];
    const passed =
      parameters.length === definition.parameters.length && definition.parameters[parameters.indexOf(variable)];
    // A class with a constructor of its own is passed by its address.
    const isWhole =
      passed && passed.kind === "variable" && passed.size >= type.size && (passed.isArray || type.kind !== "struct");
    const found = isWhole ? this.#placeOf(passed.name, activation) : undefined;
    return { type, at: found ? { address: found.address } : "not set yet" };
  }

  /** Undefined for a variable that the kernel never uses, and which therefore has no memory. */
  #placeOf(symbol: string, { warp, lane, frame, bank }: Activation): { address: bigint; size: number } | undefined {
    const { routine } = frame;
    const { linked, shared } = warp.grid.executable;
    const inFrame = [...routine.frameOffsets].find(([{ name }]) => name === symbol);
    if (inFrame)
      return { address: addressOf(LOCAL_WINDOW, bank[routine.frameColumn + lane] + inFrame[1]), size: inFrame[0].size };
    // Modules that were linked together may each have a private variable of this name.
    const isMeant = ({ name, linkage, span }: Variable): boolean =>
      name === symbol && (linkage !== "internal" || this.#scope.symbols.text.startsWith(name, span.start));
    const placements = [
      { id: PARAM_WINDOW, offsets: linked.parameterOffsets },
      shared,
      linked.constants,
      linked.globals,
    ];
    const found = placements.flatMap(({ id, offsets }) =>
      [...offsets]
        .filter(([variable]) => isMeant(variable))
        .map(([{ size, space }, offset]) => ({
          address: addressOf(id, offset),
          size: size === 0 && space === "shared" ? warp.block.shared.size - offset : size,
        })),
    );
    return found.length === 1 ? found[0] : undefined;
  }

  #register(register: Register): Datum {
    const type = registerType(register.type);
    if (!this.#activation) return { type, at: "not set yet" };
    const { bank, frame, lane } = this.#activation;
    return { type, at: { bits: readRegister(bank, frame.routine.columns[register.index], lane, register).bits } };
  }

  #memberOfThis(name: string): Datum | undefined {
    const self = this.#scope.variables.find((variable) => variable.name === "this");
    return self?.type.kind === "pointer"
      ? findMember(pointee(this.read(self), self.type.target, this.memory), name)
      : undefined;
  }

  /** A name without its namespace will do, if only one has it. */
  #global(name: string): Datum | undefined {
    const { globals = [] } = this.#scope.symbols.info ?? {};
    const exact = globals.find((variable) => variable.name === name.replace(/^::/, ""));
    const matches = exact ? [exact] : globals.filter((variable) => variable.name.endsWith(`::${name}`));
    if (matches.length > 1)
      throw new UsageError(`${brief(name)} may mean ${matches.map((each) => each.name).join(" or ")}`);
    return matches[0] && this.read(matches[0]);
  }

  #enumerator(name: string): Datum | undefined {
    const parts = name.split("::");
    const [last, owner] = [parts.pop() ?? "", parts.pop()];
    const types = [...(this.#scope.symbols.info?.types.values() ?? [])];
    const found = types.flatMap((type) => {
      const value = type.kind === "integer" ? type.enumerators?.get(last) : undefined;
      return value === undefined ? [] : [{ type, value }];
    });
    const matches = found.filter(({ type }) => owner !== undefined && type.name.endsWith(owner));
    const [first, ...others] = matches.length > 0 ? matches : found;
    if (others.some(({ value }) => value !== first.value))
      throw new UsageError(`more than one enum has ${brief(name)}; write the enum's name and :: before it`);
    return first && datumOf(first.type, first.value);
  }
}
