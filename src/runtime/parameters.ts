/** Works out what each parameter of a kernel takes. */
import type { Instruction, Operand, PtxFunction, Register, Variable } from "../ptx/ast.ts";
import { demangle } from "../ptx/demangle.ts";
import { bytesOfValue, layOutParameters } from "../ptx/layout.ts";
import type { Declaration } from "../ptx/layouts/layouts.ts";
import { registersReadBy } from "../ptx/liveness.ts";
import { type ScalarName, scalarBytes } from "../ptx/scalars.ts";
import { alignUp, bytesOf, isFloat } from "../ptx/types.ts";
import type { KernelCode } from "./backend.ts";

export interface KernelParameter {
  readonly name: string;
  /** As declared: a PTX type such as `u64` (the element type of a struct's bytes), or a WGSL type. */
  readonly type: string;
  /** In bytes. */
  readonly size: number;
  /** It is a struct passed by value. */
  readonly isStruct: boolean;
  /** What a plain number is passed as. Absent where the kernel does not show whether it wants a float or an integer. */
  readonly numberType?: ScalarName;
}

export interface Slot extends KernelParameter {
  readonly offset: number;
  /** For a WGSL storage binding, the least size of the array. */
  readonly minimumBytes?: number;
  /** Where the module has layouts. */
  readonly declaration?: Declaration;
}

/** Bytes among a launch's parameters. */
export interface Load {
  readonly offset: number;
  readonly size: number;
}

export interface Signature {
  readonly slots: readonly Slot[];
  readonly words: number;
  /** Integers and raw bytes may hold addresses. */
  readonly hasAddresses: boolean;
  /** What the kernel loads from a parameter and then uses. Undefined where that cannot be told. */
  loadsFrom(slot: Slot): readonly Load[] | undefined;
}

const floatOf = (type: string): ScalarName | undefined => (type in scalarBytes ? (type as ScalarName) : undefined);
const integerOf = (bytes: number): ScalarName | undefined => (bytes <= 8 ? (`u${8 * bytes}` as ScalarName) : undefined);

const names = (operand: Operand | undefined, holders: ReadonlySet<Register | Variable>): boolean =>
  (operand?.kind === "register" && holders.has(operand.register)) ||
  (operand?.kind === "symbol" && holders.has(operand.variable)) ||
  (operand?.kind === "address" && operand.base !== undefined && holders.has(operand.base));

/** Recent compilers declare floats and integers alike as `.b32` or `.b64`: only the kernel's arithmetic tells. */
function typeByUse(kernel: PtxFunction, parameter: Variable): ScalarName | undefined {
  const holders = new Set<Register | Variable>([parameter]);
  const instructions = (kernel.body?.statements ?? []).filter(
    (each): each is Instruction => each.kind === "instruction",
  );
  const votes = new Set<ScalarName | undefined>();
  let isRead = false;
  for (const { opcode, types, space, operands } of instructions) {
    const [first, ...sources] = operands;
    const source = sources.find((operand) => names(operand, holders));
    const type = types[types.length - 1];
    if (!source) continue;
    const isAddress = source.kind === "address" && space !== "param";
    const moves = !isAddress && ["ld", "mov", "selp", "shfl"].includes(opcode);
    const isSelector = opcode === "shfl" && source !== sources[0];
    if (opcode === "ld") isRead = true;
    if (moves && !isSelector && first.kind === "register") holders.add(first.register);
    if (isAddress || isSelector || opcode === "shl" || opcode === "shr") votes.add(integerOf(parameter.size));
    else if (type && isFloat(type) && bytesOf(type) === parameter.size) votes.add(floatOf(type));
    else if (type && /^[us]/.test(type) && !moves && opcode !== "st") votes.add(integerOf(parameter.size));
  }
  if (votes.size === 0 && !isRead && holders.size === 1)
    return parameter.size === 8 ? "f64" : floatOf(`f${8 * parameter.size}`);
  return [...votes].find((vote) => vote?.includes("f")) ?? [...votes][0];
}

function usedLoads({ body }: PtxFunction, parameter: Variable | Register, start: number): Load[] | undefined {
  const statements = body?.statements ?? [];
  const used = new Set(statements.flatMap(registersReadBy));
  const holders = new Set([parameter]);
  const loads: Load[] = [];
  for (const statement of statements) {
    const operands = statement.kind === "instruction" ? statement.operands : [];
    const [result, source] = operands;
    const isNamed = operands.slice(1).some((operand) => names(operand, holders));
    if (!isNamed && !registersReadBy(statement).some((register) => holders.has(register))) continue;
    if (statement.kind !== "instruction") return undefined;
    if (statement.opcode === "mov" && result.kind === "register" && source.kind === "symbol" && source.offset === 0) {
      holders.add(result.register);
    } else if (statement.opcode === "ld" && source.kind === "address") {
      const size = bytesOf(statement.types[0]);
      (result.kind === "vector" ? result.elements : [result]).forEach((element, index) => {
        if (element.kind === "register" && used.has(element.register))
          loads.push({ offset: start + Number(source.offset) + index * size, size });
      });
    } else return undefined;
  }
  return loads;
}

/** A mangled name spells the parameters' C++ types. */
function typeByName(cppType: string | undefined, bytes: number): ScalarName | undefined {
  if (cppType === "float" || cppType === "double") return floatOf(`f${8 * bytes}`);
  return cppType && /\b(int|long|short)$/.test(cppType) ? integerOf(bytes) : undefined;
}

function ptxSlot(kernel: PtxFunction, parameter: Variable | Register, offset: number, cppType?: string): Slot {
  const { name, type } = parameter;
  const isStruct = parameter.kind === "variable" && parameter.isArray;
  const size = bytesOfValue(parameter);
  const slot = { name, type, size, isStruct, offset };
  if (isStruct) return slot;
  if (isFloat(type)) return { ...slot, numberType: floatOf(type) };
  const isUntyped = type.startsWith("b") && size > 1 && parameter.kind === "variable" && !parameter.isPointer;
  return {
    ...slot,
    numberType: isUntyped ? (typeByName(cppType, size) ?? typeByUse(kernel, parameter)) : integerOf(size),
  };
}

export function signatureOf(code: KernelCode, declarations?: readonly Declaration[]): Signature {
  let slots: Slot[];
  if (code.kind === "ptx") {
    const { offsets } = layOutParameters(code.entry);
    const spelled = demangle(code.entry.name)?.parameters;
    const cppTypes = spelled?.length === offsets.length ? spelled : [];
    slots = code.entry.parameters.map((parameter, index) =>
      ptxSlot(code.entry, parameter, offsets[index], cppTypes[index]),
    );
    if (declarations) slots = slots.map((slot, index) => ({ ...slot, declaration: declarations[index] }));
  } else {
    slots = code.entry.bindings.map(({ name, type, space, offset, bytes, minimumBytes }) => {
      if (space === "storage") return { name, type, offset, size: 8, isStruct: false, minimumBytes };
      const numberType = Object.hasOwn(scalarBytes, type) ? (type as ScalarName) : undefined;
      return { name, type, offset, size: bytes, isStruct: !numberType, numberType };
    });
  }
  const end = (slot: Slot): number => slot.offset + slot.size + (slot.minimumBytes === undefined ? 0 : 4);
  const loads = new Map<Slot, Load[] | undefined>();
  function loadsFrom(slot: Slot): Load[] | undefined {
    if (code.kind === "ptx" && !loads.has(slot))
      loads.set(slot, usedLoads(code.entry, code.entry.parameters[slots.indexOf(slot)], slot.offset));
    return loads.get(slot);
  }
  const words = alignUp(Math.max(0, ...slots.map(end)), 4) / 4;
  return { slots, words, hasAddresses: code.kind === "ptx", loadsFrom };
}
