/** Intrinsics for memory, the stack and traps, and those that only inform the optimiser. */
import { alignmentIn, type Call, constantOf } from "../ir.ts";
import { constant, resize } from "../lower/bits.ts";
import { receiveVariadicList } from "../lower/calls.ts";
import type { Part } from "../lower/code.ts";
import { copy, fill, move } from "../lower/copies.ts";
import type { FunctionLowering } from "../lower/function-lowering.ts";
import { memoryAt } from "../lower/memory.ts";
import { type Memory, store } from "../lower/transfers.ts";
import { laneType, leavesOf, pointerType } from "../types.ts";
import type { Intrinsic, IntrinsicTable } from "./table.ts";

function memoryArgument(t: FunctionLowering, { operands, signature }: Call, index: number): Memory {
  const alignment = alignmentIn(signature.parameters[index]?.attributes ?? new Map()) ?? 1;
  return memoryAt(t, operands[index], alignment, constantOf(operands[3]) === 1n);
}

const lengthOf = (t: FunctionLowering, { operands }: Call): Part => resize(t.code, t.scalar(operands[2]), 64).parts[0];

const effect =
  (perform: (t: FunctionLowering, call: Call) => void): Intrinsic =>
  (t, call) => {
    perform(t, call);
    return [];
  };

const transfer = (how: typeof copy): Intrinsic =>
  effect((t, call) => how(t.code, memoryArgument(t, call, 0), memoryArgument(t, call, 1), lengthOf(t, call)));

const set = effect((t, call) =>
  fill(t.code, memoryArgument(t, call, 0), t.scalar(call.operands[1]).parts[0], lengthOf(t, call)),
);

const ignored: Intrinsic = (_, { type }) => leavesOf(type).map(() => 0n);
const firstArgument: Intrinsic = (t, { operands }) => t.parts(operands[0]);
const trap = effect((t) => t.code.emit("trap"));

const HINTS = [
  ..."assume lifetime.start lifetime.end invariant.start invariant.end experimental.noalias.scope.decl".split(" "),
  ..."prefetch sideeffect donothing fake.use var.annotation va_end is.constant".split(" "),
];

const IDENTITIES = [
  ..."expect expect.with.probability annotation ptr.annotation arithmetic.fence".split(" "),
  ..."launder.invariant.group strip.invariant.group".split(" "),
];

export const memoryIntrinsics: IntrinsicTable = {
  ...Object.fromEntries(HINTS.map((name) => [name, ignored])),
  ...Object.fromEntries(IDENTITIES.map((name) => [name, firstArgument])),
  memcpy: transfer(copy),
  "memcpy.inline": transfer(copy),
  memmove: transfer(move),
  memset: set,
  "memset.inline": set,
  ptrmask: (t, { operands }) => [t.code.compute(64, "and.b64", t.parts(operands[0])[0], t.parts(operands[1])[0])],
  // The size is unknown: the least it could be, or the most.
  objectsize: (_, { type, operands }) => constant(laneType(type).bits, constantOf(operands[1]) ? 0 : -1).parts,
  va_start: effect((t, { operands }) =>
    store(t.code, memoryAt(t, operands[0], 8), leavesOf(pointerType()), receiveVariadicList(t)),
  ),
  va_copy: effect((t, { operands }) => copy(t.code, memoryAt(t, operands[0], 8), memoryAt(t, operands[1], 8), 8n)),
  stacksave({ code }) {
    const base = code.register(64);
    code.emit("stacksave.u64", base);
    return { space: "local", base, offset: 0n };
  },
  stackrestore: effect((t, { operands }) =>
    t.code.emit("stackrestore.u64", t.code.compute(64, "cvta.to.local.u64", t.parts(operands[0])[0])),
  ),
  trap,
  ubsantrap: trap,
  debugtrap: effect((t) => t.code.emit("brkpt")),
  readcyclecounter: ({ code }) => [code.variable(64, "%clock64")],
  readsteadycounter: ({ code }) => [code.variable(64, "%globaltimer")],
};
