/** Passing arguments and results, on both sides of a call. */
import { alignUp } from "../../ptx/types.ts";
import { type Call, type Parameter, passedByValue, type Signature, type Value } from "../ir.ts";
import { invalid, unsupported } from "../refusal.ts";
import { layoutOf, leavesOf, type ScalarType } from "../types.ts";
import { resizePart } from "./bits.ts";
import type { Code, Part } from "./code.ts";
import { copy } from "./copies.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { memoryAt } from "./memory.ts";
import {
  declareSlot,
  describeSignature,
  parameterName,
  passedParameters,
  RESULT_NAME,
  slotOf,
  VARIADIC_LIST,
} from "./signatures.ts";
import { nameOf } from "./symbols.ts";
import { addressValue, convertSpace, load, type Memory, shifted, store } from "./transfers.ts";

/** Puts an argument where it is told to. */
type Argument = (to: Memory) => void;

const slotMemory = (base: string, parameter: Parameter): Memory => ({
  address: { space: "param", base, offset: 0n },
  alignment: slotOf(parameter, true).alignment,
});

const localMemory = (code: Code, bytes: number, alignment: number): Memory => ({
  address: { space: "local", base: code.local(bytes, alignment), offset: 0n },
  alignment,
});

/** A narrow integer fills its 32-bit slot, as other compilers expect. */
function write(code: Code, to: Memory, { type, attributes }: Parameter, parts: readonly Part[]): void {
  if (type.kind === "integer" && type.bits < 32) {
    const word = resizePart(code, parts[0], type.bits, 32, attributes.has("signext"));
    store(code, { ...to, alignment: 4 }, [{ offset: 0, bits: 32, isFloat: false }], [word]);
  } else store(code, to, leavesOf(type), parts);
}

function argument(t: FunctionLowering, parameter: Parameter, value: Value): Argument {
  const copied = passedByValue(parameter);
  if (!copied) {
    const parts = t.parts(value);
    return (to) => write(t.code, to, parameter, parts);
  }
  const from = memoryAt(t, value, slotOf(parameter).alignment);
  return (to) => copy(t.code, to, from, BigInt(layoutOf(copied).bytes));
}

function variadicList(t: FunctionLowering, { operands, signature, variadicArguments }: Call): Argument {
  const { code } = t;
  const slots = variadicArguments.map((parameter) => slotOf(parameter));
  const offsets: number[] = [];
  const bytes = slots.reduce((end, slot, index) => {
    offsets[index] = alignUp(end, slot.alignment);
    return offsets[index] + slot.bytes;
  }, 0);
  const { address } = localMemory(code, bytes, Math.max(8, ...slots.map(({ alignment }) => alignment)));
  variadicArguments.forEach((parameter, index) => {
    const to = { address: shifted(address, offsets[index]), alignment: slots[index].alignment };
    argument(t, parameter, operands[signature.parameters.length + index])(to);
  });
  const list = convertSpace(code, addressValue(code, address), "local", "generic");
  return (to) => write(code, to, VARIADIC_LIST, [list]);
}

/** `callee` is a function's name, or a register. */
function emitCall(code: Code, callee: string, signature: Signature, args: readonly Argument[]): Part[] {
  const { result } = signature;
  code.write("\t{");
  const names = passedParameters(signature).map((parameter, index) => {
    const name = `$argument${index}`;
    code.emit(declareSlot(slotOf(parameter), name));
    args[index](slotMemory(name, parameter));
    return name;
  });
  const operands = [callee, `(${names.join(", ")})`];
  if (result.type.kind !== "void") {
    code.emit(declareSlot(slotOf(result), "$returned"));
    operands.unshift("($returned)");
  }
  const isIndirect = callee[0] === "%";
  if (isIndirect) {
    const prototype = code.name("prototype");
    code.emit(`${prototype}: .callprototype ${describeSignature(signature, "_")}`);
    operands.push(prototype);
  }
  code.emit("call", ...operands);
  const parts = result.type.kind === "void" ? [] : load(code, slotMemory("$returned", result), leavesOf(result.type));
  code.write("\t}");
  return parts;
}

export function lowerCall(t: FunctionLowering, call: Call, callee: Value): Part[] {
  const { signature, operands } = call;
  const target = callee.kind === "global" ? t.symbols.resolve(callee.name).global : undefined;
  if (target?.kind === "variable") invalid("a variable is called");
  if (target?.isKernel) unsupported("a kernel cannot be called from device code", "launch it from the host");
  const args = signature.parameters.map((parameter, index) => argument(t, parameter, operands[index]));
  if (signature.isVariadic) args.push(variadicList(t, call));
  return emitCall(t.code, target ? nameOf(target) : t.code.inRegister(64, t.parts(callee)[0]), signature, args);
}

/** Calls a function that the IR need not have declared. */
export function callLibrary(
  t: FunctionLowering,
  name: string,
  type: ScalarType,
  args: readonly { type: ScalarType; part: Part }[],
): Part {
  const attributes = new Map();
  const parameters = args.map((each) => ({ type: each.type, attributes }));
  const signature = { result: { type, attributes }, parameters, isVariadic: false };
  t.symbols.libraryFunctions.set(name, signature);
  const writers = args.map(
    ({ part }, index): Argument =>
      (to) =>
        write(t.code, to, parameters[index], [part]),
  );
  return emitCall(t.code, name, signature, writers)[0];
}

export function receiveArguments(t: FunctionLowering): void {
  const { code, fn } = t;
  fn.arguments.forEach((local, index) => {
    const parameter = fn.parameters[index];
    const passed = slotMemory(parameterName(nameOf(fn), index), parameter);
    const copied = passedByValue(parameter);
    if (!copied) t.define(local, load(code, passed, leavesOf(local.type)));
    else if (t.spaceOf(local) === "param") t.define(local, passed.address);
    else {
      const { bytes } = layoutOf(copied);
      const own = localMemory(code, bytes, passed.alignment);
      copy(code, own, passed, BigInt(bytes));
      t.define(local, own.address);
    }
  });
}

/** Where the current function's unnamed arguments are. */
export function receiveVariadicList({ code, fn }: FunctionLowering): Part[] {
  const passed = slotMemory(parameterName(nameOf(fn), fn.parameters.length), VARIADIC_LIST);
  return load(code, passed, leavesOf(VARIADIC_LIST.type));
}

export function lowerReturn(t: FunctionLowering, value: Value | undefined): void {
  const { result } = t.fn;
  if (result.type.name !== (value?.type.name ?? "void")) invalid("a function returns the wrong type");
  if (value) write(t.code, slotMemory(RESULT_NAME, result), result, t.parts(value));
  t.code.emit("ret");
}
