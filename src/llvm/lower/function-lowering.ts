/** The state of one function's lowering: what each value of the IR has become. */
import { brief } from "../../ptx/diagnostics.ts";
import { knownAlignment } from "../analysis/alignment.ts";
import { type Fusion, findFusions } from "../analysis/contraction.ts";
import { type Merged, mergeAccesses } from "../analysis/merge-accesses.ts";
import { sumOf } from "../analysis/offsets.ts";
import { orderBlocks } from "../analysis/order.ts";
import { declaredSpace, inferSpaces, type Space } from "../analysis/spaces.ts";
import { findUsers, readsThrough, type Users } from "../analysis/uses.ts";
import { textIn } from "../debug/nodes.ts";
import {
  type Block,
  type Instruction,
  type IrFunction,
  isNode,
  type Local,
  type Metadata,
  type Operation,
  passedByValue,
  type Value,
} from "../ir.ts";
import { invalid } from "../refusal.ts";
import { laneCount, laneType, leavesOf, limbsOf } from "../types.ts";
import { type Bits, constant } from "./bits.ts";
import { Code, type Part } from "./code.ts";
import { Floats } from "./floats.ts";
import { nameOf, type Symbols } from "./symbols.ts";
import { type Address, addressValue, convertSpace } from "./transfers.ts";

/** A part for each leaf of the type; or, for a pointer, an address whose constant offset is still apart. */
export type Lowered = readonly Part[] | Address;

export const isAddress = (lowered: Lowered): lowered is Address => "base" in lowered;

function spaceOfArgument(fn: IrFunction, index: number, usersOf: Users): Space {
  const parameter = fn.parameters[index];
  if (!passedByValue(parameter)) return fn.isKernel ? "global" : "generic";
  // A struct is used where it was passed if it can be, and otherwise copied. A debugger expects the copy.
  if (fn.attributes.has("optnone") && !parameter.attributes.has("nvvm.grid_constant")) return "local";
  const reads = readsThrough(fn.arguments[index], usersOf);
  const isConstant = parameter.attributes.has("readonly") || parameter.attributes.has("nvvm.grid_constant");
  return reads === "constant" || (fn.isKernel && (reads || isConstant)) ? "param" : "local";
}

export class FunctionLowering {
  readonly code = new Code();
  readonly fn: IrFunction;
  readonly symbols: Symbols;
  readonly floats: Floats;
  readonly blocks: readonly Block[];
  readonly spaceOf: (pointer: Value) => Space;
  readonly merged: ReadonlyMap<Instruction, Merged>;
  readonly fusions: ReadonlyMap<Operation, Fusion>;
  private readonly lowerExpression: (translation: FunctionLowering, operation: Operation) => Lowered;
  private readonly sourceNames = new Map<Metadata, string>();
  private readonly locals = new Map<Local, { readonly parts: readonly Part[]; readonly address?: Address }>();

  constructor(fn: IrFunction, symbols: Symbols, lowerExpression: FunctionLowering["lowerExpression"]) {
    this.fn = fn;
    this.symbols = symbols;
    this.lowerExpression = lowerExpression;
    this.floats = new Floats(this.code, String(fn.attributes.get("denormal-fp-math-f32")).startsWith("preserve-sign"));
    this.blocks = orderBlocks(fn);
    const usersOf = findUsers(this.blocks);
    this.spaceOf = inferSpaces(this.blocks, {
      arguments: new Map(fn.arguments.map((local, index) => [local, spaceOfArgument(fn, index, usersOf)])),
      isKernel: fn.isKernel,
      spaceOfGlobal: (name) => symbols.spaceOf(name),
    });
    this.merged = fn.attributes.has("optnone") ? new Map() : mergeAccesses(fn, this.blocks, this);
    this.fusions = findFusions(this.blocks, usersOf);
    for (const { operands } of this.blocks.flatMap(({ instructions }) =>
      instructions.flatMap(({ records }) => records),
    )) {
      if (isNode(operands[1])) this.sourceNames.set(operands[0], textIn(operands[1], "name"));
    }
  }

  alignmentOf(pointer: Value): number {
    return knownAlignment(sumOf(pointer, this.spaceOf(pointer)), (name) => this.symbols.alignmentOf(name));
  }

  /** How the name of a local variable in PTX starts, so that reports of faults can be traced to the source. */
  stemOf(allocation: Local | undefined): string | undefined {
    const name = this.sourceNames.get(allocation);
    return name && /^[A-Za-z_]\w*$/.test(name) ? `${name}$` : undefined;
  }

  /** A pointer that is given as parts must be an address within `spaceOf(local)`. */
  define(local: Local, lowered: Lowered): void {
    const parts = isAddress(lowered) ? [this.convert(lowered, this.spaceOf(local))] : lowered;
    if (parts.length !== leavesOf(local.type).length) invalid(`%${brief(local.name)} has the wrong type`);
    const isFolded = isAddress(lowered) && lowered.space === this.spaceOf(local);
    this.locals.set(local, { parts, address: isFolded ? lowered : undefined });
  }

  /** A pointer comes as an address in the space that its type has. */
  parts(value: Value | undefined): readonly Part[] {
    if (!value) return invalid("an operand is missing");
    if (value.type.kind === "pointer") return [this.pointer(value, declaredSpace(value.type))];
    const lowered = this.evaluate(value);
    const isRight = !isAddress(lowered) && lowered.length === leavesOf(value.type).length;
    return isRight ? lowered : invalid(`a constant is not a ${brief(value.type.name)}`);
  }

  /** The elements of a vector, or a scalar alone. */
  lanes(value: Value | undefined): Bits[] {
    if (!value) return invalid("an operand is missing");
    const parts = this.parts(value);
    const { bits } = laneType(value.type);
    const step = limbsOf(bits).length;
    return Array.from({ length: laneCount(value.type) }, (_, lane) => ({
      bits,
      parts: parts.slice(lane * step, (lane + 1) * step),
    }));
  }

  scalar(value: Value | undefined): Bits {
    return this.lanes(value)[0];
  }

  /** Computes each lane of a result from those of the operands. A scalar operand serves all lanes. */
  eachLane(operands: readonly (Value | undefined)[], compute: (...lanes: Bits[]) => Bits | Part): Part[] {
    const all = operands.map((operand) => this.lanes(operand));
    return all[0].flatMap((_, lane) => {
      const result = compute(...all.map((lanes) => lanes[lane] ?? lanes[0]));
      return typeof result === "object" ? result.parts : result;
    });
  }

  /** The pointer as a number within `space`. */
  pointer(value: Value, space: Space): Part {
    if (value.kind === "undefined") return 0n;
    const lowered = this.evaluate(value);
    if (isAddress(lowered)) return this.convert(lowered, space);
    return convertSpace(this.code, lowered[0] ?? invalid("an operand is not a pointer"), this.spaceOf(value), space);
  }

  address(value: Value | undefined): Address {
    if (value?.type.kind !== "pointer") return invalid("an operand is not a pointer");
    const lowered = (value.kind === "local" && this.locals.get(value)?.address) || this.evaluate(value);
    if (isAddress(lowered)) return lowered;
    return { space: this.spaceOf(value), base: this.code.inRegister(64, lowered[0] ?? 0n), offset: 0n };
  }

  private convert(address: Address, space: Space): Part {
    return convertSpace(this.code, addressValue(this.code, address), address.space, space);
  }

  private evaluate(value: Value): Lowered {
    switch (value.kind) {
      case "local":
        return this.locals.get(value)?.parts ?? invalid(`%${brief(value.name)} is used before it is defined`);
      case "global": {
        const { global, offset } = this.symbols.resolve(value.name);
        return { space: this.symbols.spaceOf(value.name), base: nameOf(global), offset };
      }
      case "scalar":
        return constant(laneType(value.type).bits, value.bits).parts;
      case "aggregate":
        return value.elements.flatMap((element) => this.parts(element));
      case "bytes":
        return leavesOf(value.type).map(({ offset }) => BigInt(value.bytes[offset]));
      case "expression":
        return this.lowerExpression(this, value.operation);
      default:
        return leavesOf(value.type).map(() => 0n);
    }
  }
}
