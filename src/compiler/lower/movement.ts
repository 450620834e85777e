/** Moves, address conversions, loads and stores. */

import { LOCAL_WINDOW, SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { Instruction, Operand } from "../../ptx/ast.ts";
import { bitsOf, bytesOf, type ScalarType } from "../../ptx/types.ts";
import { readArgument } from "../idioms/arguments.ts";
import type { Builder } from "../ir/builder.ts";
import { type Access, numberOf, type Value } from "../ir/ir.ts";
import { windowIds } from "../ir/regions.ts";
import type { Storage } from "../ir/slots.ts";
import type { KernelLowering, LowerInternal } from "./kernel-lowering.ts";
import { elementsOf } from "./lowering.ts";

/** Lays values of `bytes` each side by side. Narrow ones must be zero-extended, unless there is just one. */
function concatenate(b: Builder, parts: readonly Value[], bytes: number): Value {
  const words: Value[] = [];
  parts.forEach((part, index) => {
    const at = index * bytes;
    if (bytes >= 4) for (let word = 0; word < bytes / 4; word++) words.push(b.extract(part, word));
    else words[at >> 2] = b.or(words[at >> 2] ?? 0, b.shl(part, 8 * (at & 3)));
  });
  return b.join(words);
}

/** Part `index` of `whole`, where each is `bytes` long. A narrow part has its neighbours above it. */
function partOf(b: Builder, whole: Value, index: number, bytes: number): Value {
  const at = index * bytes;
  if (bytes < 4) return b.shr(b.extract(whole, at >> 2), 8 * (at & 3));
  return b.join(Array.from({ length: bytes / 4 }, (_, word) => b.extract(whole, at / 4 + word)));
}

const bitsType = (bits: number): ScalarType => `b${bits}` as ScalarType;

export const lowerMove: LowerInternal = (context, { operands, types: [type] }) => {
  const { b } = context;
  const [results, sources] = operands.map(elementsOf);
  const resultType = results.length > sources.length ? bitsType(bitsOf(type) / results.length) : type;
  const sourceType = sources.length > results.length ? bitsType(bitsOf(type) / sources.length) : type;
  const parts = sources.map((source) => context.read(source, sourceType));
  results.forEach((result, index) => {
    const value =
      results.length === sources.length
        ? parts[index]
        : partOf(b, concatenate(b, parts, bytesOf(sourceType)), index, bytesOf(resultType));
    context.write(result, value, resultType);
  });
};

export const lowerConvertAddress: LowerInternal = (
  context,
  { operands: [result, source], modifiers, space = "global" },
) => {
  const { b } = context;
  const address = context.read(source, "u64");
  const actual = context.actualSpace(space, source.kind === "symbol" ? source.variable : undefined);
  const toSpecific = (): Value =>
    b.zext(b.sub(b.lo(address), actual === "const" ? b.lo(context.symbols.hiddenPointer(b, "constants")) : 0));
  const converted =
    actual === "global" ? address : modifiers.includes("to") ? toSpecific() : context.toGeneric(actual, address);
  context.write(result, converted, "u64");
};

export const lowerSpaceTest: LowerInternal = (context, { operands: [result, source], space = "global" }) => {
  const { b } = context;
  const id = b.hi(context.read(source, "u64"));
  const constants = b.hi(context.symbols.hiddenPointer(b, "constants"));
  const inConstants = b.and(b.eq(id, constants), b.ne(constants, 0));
  const inWindow = b.or(b.eq(id, SHARED_WINDOW), b.eq(id, LOCAL_WINDOW));
  const inside =
    space === "const"
      ? inConstants
      : space === "global"
        ? b.not(b.or(inWindow, inConstants))
        : b.eq(id, windowIds[space]);
  context.write(result, inside, "pred");
};

function orderOf({ modifiers }: Instruction): Access["order"] {
  if (modifiers.some((modifier) => /^(?:relaxed|acquire|release)$/.test(modifier))) return "ordered";
  return modifiers.includes("volatile") || modifiers.includes("cv") ? "volatile" : undefined;
}

export function emitFence(b: Builder, modifiers: readonly string[]): void {
  b.emit("fence", "void", [], modifiers.includes("cta") ? "block" : "grid");
}

/** Runs an access between the fences that its memory order asks for. */
export function withFences(context: KernelLowering, { modifiers }: Instruction, access: () => void): void {
  const both = modifiers.includes("acq_rel");
  if (both || modifiers.includes("release")) emitFence(context.b, modifiers);
  access();
  if (both || modifiers.includes("acquire")) emitFence(context.b, modifiers);
}

function storageAt(context: KernelLowering, instruction: Instruction, operand: Operand): Storage {
  const variable = operand.kind === "address" && operand.base?.kind === "variable" ? operand.base : undefined;
  if (operand.kind === "address" && variable?.space === "param" && !context.symbols.isKernelParameter(variable)) {
    const [storage, start] = [context.frame.parameter(variable), Number(operand.offset)];
    return {
      load: (b, offset, bytes) => storage.load(b, start + offset, bytes),
      store: (b, offset, bytes, value) => storage.store(b, start + offset, bytes, value),
    };
  }
  const { space, address } = context.address(instruction, operand);
  const access = { space, order: orderOf(instruction), float: instruction.types[0] === "f32" };
  const known = space === "param" ? numberOf(address) : undefined;
  return {
    load: (b, offset, bytes) =>
      (known === undefined ? undefined : readArgument(b, context.compilation.layout, known + offset, bytes)) ??
      b.load({ ...access, bytes }, b.add(address, offset)),
    store: (b, offset, bytes, value) => b.store({ ...access, bytes }, b.add(address, offset), value),
  };
}

/** Visits a vector operand in runs of at most 16 bytes. */
function forEachRun(
  operand: Operand,
  bytes: number,
  visit: (elements: readonly Operand[], offset: number) => void,
): void {
  const elements = elementsOf(operand);
  for (let first = 0; first < elements.length; first += 16 / bytes)
    visit(elements.slice(first, first + 16 / bytes), first * bytes);
}

export const lowerLoad: LowerInternal = (context, instruction) => {
  const { b } = context;
  const {
    operands,
    types: [type],
  } = instruction;
  const storage = storageAt(context, instruction, operands[1]);
  const bytes = bytesOf(type);
  withFences(context, instruction, () =>
    forEachRun(operands[0], bytes, (elements, offset) => {
      const whole = storage.load(b, offset, bytes * elements.length);
      elements.forEach((element, index) => {
        context.write(element, partOf(b, whole, index, bytes), type);
      });
    }),
  );
};

export const lowerStore: LowerInternal = (context, instruction) => {
  const { b } = context;
  const {
    operands,
    types: [type],
  } = instruction;
  const storage = storageAt(context, instruction, operands[0]);
  const bytes = bytesOf(type);
  withFences(context, instruction, () =>
    forEachRun(operands[1], bytes, (elements, offset) => {
      const parts = elements.map((element) => context.read(element, bitsType(8 * bytes)));
      storage.store(b, offset, bytes * parts.length, concatenate(b, parts, bytes));
    }),
  );
};

export const lowerAlloca: LowerInternal = (context, { operands: [result, size, alignment], types: [type] }) => {
  const { b } = context;
  const slack = Math.max((alignment ? (numberOf(context.read(alignment, "u32")) ?? 0) : 0) - 16, 0);
  const start = context.stack.reserve(b.add(b.binary("umin", b.lo(context.read(size, type)), 0x7fffffff), slack));
  context.write(result, b.and(b.add(start, slack), ~(slack + 15)), "u32");
};
