import type { Call, Operand, PtxFunction, Register, Variable } from "../../ptx/ast.ts";
import { InternalError } from "../../ptx/diagnostics.ts";
import { fault } from "../machine/faults.ts";
import { firstLane, forEachLane, hex, mergeBits, WARP_SIZE } from "../machine/lanes.ts";
import type { Frame, Routine, Step, Warp } from "../machine/state.ts";
import { forEachValue, push } from "./control.ts";
import type { Decoder } from "./decoder.ts";
import { hostFunction } from "./host-functions.ts";
import { HIGH, wordsOf } from "./layout.ts";

/** Where one argument or result lies in a function's bank or frame. */
interface Slot {
  readonly place: "columns" | "predicate" | "frame";
  /** A column, a predicate's word, or a byte offset into the frame. */
  readonly at: number;
  readonly words: number;
}

/** One side of a call. */
interface Side {
  readonly frameColumn: number;
  readonly parameters: readonly Slot[];
  readonly results: readonly Slot[];
}

type Homes = Pick<Routine, "columns" | "frameOffsets">;

function slotOf(homes: Homes, declared: Variable | Register): Slot {
  if (declared.kind === "variable") {
    const at = homes.frameOffsets.get(declared);
    if (at === undefined) throw new InternalError(`a call passes ${declared.name}, which is not in its frame`);
    return { place: "frame", at, words: Math.ceil(declared.size / 4) };
  }
  const { type, index } = declared;
  return { place: type === "pred" ? "predicate" : "columns", at: homes.columns[index], words: wordsOf(type) };
}

function operandSlot(x: Decoder, operand: Operand): Slot {
  if (operand.kind === "register") return slotOf(x.layout, operand.register);
  if (operand.kind === "symbol" && operand.variable.space === "param") return slotOf(x.layout, operand.variable);
  return { place: "columns", at: operand.kind === "sink" ? x.target(operand) : x.source(operand, "b64"), words: 2 };
}

/** Values on their way between two sides, for one lane. */
type Values = readonly Int32Array[];

function take(warp: Warp, lane: number, bank: Int32Array, side: Side, slots: readonly Slot[], values: Values): void {
  const stack = warp.stackOf(lane).words;
  const base = bank[side.frameColumn + lane];
  for (let index = 0; index < slots.length; index++) {
    const { place, at, words } = slots[index];
    for (let word = 0; word < words; word++) {
      if (place === "frame") values[index][word] = stack[((base + at) >> 2) + word];
      else values[index][word] = place === "columns" ? bank[at + word * HIGH + lane] : (bank[at] >> lane) & 1;
    }
  }
}

function give(warp: Warp, lane: number, bank: Int32Array, side: Side, slots: readonly Slot[], values: Values): void {
  const stack = warp.stackOf(lane).words;
  const base = bank[side.frameColumn + lane];
  for (let index = 0; index < Math.min(slots.length, values.length); index++) {
    const { place, at, words } = slots[index];
    for (let word = 0; word < words; word++) {
      const value = word < values[index].length ? values[index][word] : 0;
      if (place === "frame") stack[((base + at) >> 2) + word] = value;
      else if (place === "columns") bank[at + word * HIGH + lane] = value;
      else mergeBits(bank, at, 1 << lane, -(value & 1));
    }
  }
}

const buffersFor = (slots: readonly Slot[]): Values => slots.map(({ words }) => new Int32Array(words));

/** Gives the lanes back the registers that they had before a recursive call. */
function restore(bank: Int32Array, saved: Int32Array, routine: Routine, mask: number): void {
  const restoreColumns = (start: number, words: number): void => {
    for (let at = start; at < start + words * WARP_SIZE; at += WARP_SIZE) {
      for (let l = 0; l < 32; l++) if ((mask >> l) & 1) bank[at + l] = saved[at + l];
    }
  };
  for (const { type, index } of routine.definition.body?.registers ?? []) {
    const at = routine.columns[index];
    if (type === "pred") mergeBits(bank, at, mask, saved[at]);
    else restoreColumns(at, wordsOf(type));
  }
  restoreColumns(routine.frameColumn, 2);
}

function isActive(routine: Routine, innermost: Frame): boolean {
  let frame: Frame | undefined = innermost;
  while (frame && frame.routine !== routine) frame = frame.caller?.frame;
  return frame !== undefined;
}

/** What a call costs of the stack besides its frame, so that recursion without one also has a limit. */
const RETURN_ADDRESS_BYTES = 16;

/** The host memory that a block's recursion may take. Each call keeps all of its function's registers, live or not. */
const MAX_SAVED_BYTES = 2 ** 30;

/** Keeps the registers of the activation that a recursive call is about to overwrite. */
function save(warp: Warp, mask: number, routine: Routine): Int32Array {
  const { depth, savedBytes } = warp.path.frame;
  if (savedBytes * warp.block.warps.length > MAX_SAVED_BYTES) {
    const message = `stack overflow: the emulator has no room for the registers of more than ${depth} calls`;
    fault(warp, firstLane(mask), "stack-overflow", `${message}; bound the recursion, or use smaller blocks`);
  }
  return warp.bankOf(routine).words.slice(0, routine.registerWords);
}

function deviceCall(caller: Side, routine: Routine): Step {
  const { definition, frameColumn, frameBytes, frameAlignment, parameterBytes } = routine;
  const [parameters, results] = [definition.parameters, definition.results].map((list) =>
    list.map((each) => slotOf(routine, each)),
  );
  const callee = { frameColumn, parameters, results };
  const [passed, returned] = [buffersFor(caller.parameters), buffersFor(results)];
  const leave = (warp: Warp, mask: number, frame: Frame): void => {
    const bank = warp.words;
    const callerBank = frame.caller ? warp.bankOf(frame.caller.frame.routine).words : bank;
    const left = frame.saved ? bank.slice(0, routine.registerWords) : bank;
    if (frame.saved) restore(bank, frame.saved, routine, mask);
    forEachLane(mask, (l) => {
      take(warp, l, left, callee, results, returned);
      warp.stackOf(l).size = left[frameColumn + HIGH + l];
      give(warp, l, callerBank, caller, caller.results, returned);
    });
  };
  return (warp, mask) => {
    const bank = warp.bankOf(routine).words;
    const { frame: from, pc } = warp.path;
    const isRecursive = isActive(routine, from);
    const saved = isRecursive ? save(warp, mask, routine) : undefined;
    forEachLane(mask, (l) => {
      take(warp, l, warp.words, caller, caller.parameters, passed);
      const stack = warp.stackOf(l);
      const top = stack.size;
      push(warp, l, RETURN_ADDRESS_BYTES, 4, isRecursive);
      const base = push(warp, l, frameBytes, frameAlignment, isRecursive);
      bank[frameColumn + l] = base;
      bank[frameColumn + HIGH + l] = top;
      give(warp, l, bank, callee, parameters, passed);
      for (const observer of warp.grid.observers) observer.allocated?.(stack, base, base + parameterBytes);
    });
    const savedBytes = from.savedBytes + (saved?.byteLength ?? 0);
    const frame = { routine, depth: from.depth + 1, caller: { frame: from, pc, leave }, saved, savedBytes };
    Object.assign(warp.split(mask), { frame, pc: 0, cameFrom: -1 });
  };
}

function hostCall(caller: Side, callee: PtxFunction): Step {
  const body = hostFunction(callee);
  const ignored = new Int32Array(4);
  const [passed, returned] = [buffersFor(caller.parameters), buffersFor(caller.results)];
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      take(warp, l, warp.words, caller, caller.parameters, passed);
      body(warp, l, passed, returned[0] ?? ignored);
      give(warp, l, warp.words, caller, caller.results, returned);
    });
}

/** The callee is decoded and linked when the call first runs. */
export function decodeCall(x: Decoder, { callee, arguments: passed, results }: Call): Step {
  const caller: Side = {
    frameColumn: x.layout.frameColumn,
    parameters: passed.map((operand) => operandSlot(x, operand)),
    results: results.map((operand) => operandSlot(x, operand)),
  };
  const { executable } = x;
  const linked = new Map<PtxFunction, Step>();
  const link = (target: PtxFunction): Step => {
    const step =
      linked.get(target) ?? (target.body ? deviceCall(caller, executable.routineOf(target)) : hostCall(caller, target));
    linked.set(target, step);
    return step;
  };
  x.endsRun = true;
  if (callee.kind === "function") return (warp, mask) => link(callee)(warp, mask);
  const column = x.column(callee);
  const functions = new Map([...executable.linked.functionAddresses].map(([target, address]) => [address, target]));
  return (warp, mask) =>
    forEachValue(warp.words, column, mask, (address, lanes) => {
      const target = functions.get(address);
      if (!target || target.isKernel) {
        const message = `call through ${hex(address)}, which is not the address of a function that fits the call`;
        fault(warp, firstLane(lanes), "bad-operand", message);
      }
      link(target)(warp, lanes);
    });
}
