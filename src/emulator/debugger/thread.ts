import { addressOf } from "../../ptx/addresses.ts";
import type { Register, Variable } from "../../ptx/ast.ts";
import { bitsOf, isFloat, isSigned, type ScalarType, type StateSpace } from "../../ptx/types.ts";
import { UsageError } from "../../runtime/errors.ts";
import { formatOf } from "../instructions/float-lanes.ts";
import { HIGH, wordsOf } from "../instructions/layout.ts";
import { regionAt } from "../machine/addressing.ts";
import { placeOf, threadIdOf } from "../machine/faults.ts";
import { hex } from "../machine/lanes.ts";
import type { Frame, Op, Path, Routine, Warp } from "../machine/state.ts";
import { decodeFloat, fromWords } from "../numbers/formats.ts";
import type { Place, ThreadId } from "../reports.ts";

export interface RegisterValue {
  readonly name: string;
  readonly type: ScalarType;
  readonly bits: bigint;
  /** The bits as `type`. Plain bits read as unsigned, and integers of 64 bits or more are bigints. */
  readonly value: number | bigint | boolean;
}

export interface VariableInfo {
  readonly name: string;
  /** A function's `.param` variables lie in its frame, in local memory. */
  readonly space: StateSpace;
  /** Within that space. */
  readonly address: bigint;
  readonly size: number;
}

export interface StackFrame {
  /** The next instruction, or in a caller the call. */
  readonly place: Place;
  readonly registers: readonly RegisterValue[];
  /** Its `.param` and `.local` variables. */
  readonly variables: readonly VariableInfo[];
}

function interpret(bits: bigint, type: ScalarType): RegisterValue["value"] {
  if (type === "pred") return bits === 1n;
  const [low, high] = [bits, bits >> 32n].map((part) => Number(BigInt.asIntN(32, part)));
  if (type === "f64") return fromWords(low, high);
  if (isFloat(type) && !type.endsWith("x2")) return decodeFloat(formatOf(type === "tf32" ? "f32" : type), low);
  const whole = isSigned(type) ? BigInt.asIntN(bitsOf(type), bits) : bits;
  return bitsOf(type) > 32 ? whole : Number(whole);
}

function readRegister(bank: Int32Array, column: number, lane: number, { name, type }: Register): RegisterValue {
  let bits = 0n;
  for (let word = wordsOf(type) - 1; word >= 0; word--) {
    bits = (bits << 32n) | BigInt((type === "pred" ? bank[column] >> lane : bank[column + word * HIGH + lane]) >>> 0);
  }
  bits = BigInt.asUintN(bitsOf(type), bits);
  return { name, type, bits, value: interpret(bits, type) };
}

export const pathOf = (warp: Warp, lane: number): Path | undefined => warp.paths.find(({ mask }) => (mask >> lane) & 1);

/** A thread of a stopped launch. What it says holds until the launch resumes. */
export class Thread {
  readonly id: ThreadId;
  /** Its warp's index in the block. */
  readonly warp: number;
  readonly lane: number;
  readonly #warp: Warp;
  /** The instruction that ended the launch, if this thread was executing it. */
  readonly #faulting: Op | undefined;

  /** @internal */
  constructor(warp: Warp, lane: number, faulting?: Op) {
    this.id = threadIdOf(warp, lane);
    this.warp = warp.index;
    this.lane = lane;
    this.#warp = warp;
    this.#faulting = faulting;
  }

  get #path(): Path | undefined {
    return pathOf(this.#warp, this.lane);
  }

  /** `waiting` is at a barrier, or for the other members of a warp-level instruction. */
  get state(): "ready" | "waiting" | "exited" {
    const path = this.#path;
    return path ? (path.wait ? "waiting" : "ready") : "exited";
  }

  /** The instruction that it will execute next, is waiting at or faulted in. */
  get place(): Place | undefined {
    const path = this.#path;
    return path && placeOf(this.#warp.grid.executable, this.#opOf(path));
  }

  #opOf({ wait, frame, pc }: Path): Op {
    return wait?.op ?? this.#faulting ?? frame.routine.ops[pc];
  }

  /** Its calls, innermost first. Empty once it has exited. */
  backtrace(): StackFrame[] {
    const path = this.#path;
    const frames: StackFrame[] = [];
    const outerBanks = new Map<Routine, Int32Array>();
    let op = path && this.#opOf(path);
    for (let frame: Frame | undefined = path?.frame; frame && op; frame = frame.caller?.frame) {
      const { routine, saved, caller } = frame;
      frames.push(this.#frameOf(routine, op, outerBanks.get(routine) ?? this.#warp.bankOf(routine).words));
      if (saved) outerBanks.set(routine, saved);
      op = caller?.frame.routine.ops[caller.pc - 1];
    }
    return frames;
  }

  #frameOf({ definition, columns, frameColumn, frameOffsets }: Routine, op: Op, bank: Int32Array): StackFrame {
    const base = bank[frameColumn + this.lane];
    return {
      place: placeOf(this.#warp.grid.executable, op),
      registers: (definition.body?.registers ?? []).map((register) =>
        readRegister(bank, columns[register.index], this.lane, register),
      ),
      variables: [...frameOffsets].map(([{ name, size }, offset]) => ({
        name,
        space: "local",
        address: BigInt(base + offset),
        size,
      })),
    };
  }

  /** The registers of its innermost call. */
  registers(): readonly RegisterValue[] {
    const path = this.#path;
    if (!path) return [];
    const { routine } = path.frame;
    return this.#frameOf(routine, this.#opOf(path), this.#warp.bankOf(routine).words).registers;
  }

  /** The kernel's parameters and its shared, constant and global variables. */
  variables(): VariableInfo[] {
    const { shared: sharedMemory } = this.#warp.block;
    const { linked, shared } = this.#warp.grid.executable;
    const describe = ([{ name, space, size }, offset]: [Variable, number]): VariableInfo => ({
      name,
      space,
      address: addressOf(space === "global" ? linked.globals.id : 0, offset),
      size: space === "shared" && size === 0 ? sharedMemory.size - offset : size,
    });
    return [linked.parameterOffsets, shared.offsets, linked.constants.offsets, linked.globals.offsets].flatMap(
      (offsets) => [...offsets].map(describe),
    );
  }

  /** A copy of `length` bytes as this thread sees them. A `global` address may be any generic one. */
  read(space: StateSpace, address: bigint | number, length: number): Uint8Array {
    const whole = BigInt(address);
    const offset = Number(BigInt.asUintN(32, whole));
    const region = regionAt(this.#warp, this.lane, space === "global" ? undefined : space, Number(whole >> 32n));
    if (!region) throw new UsageError(`${hex(whole)} lies in no allocation`);
    if (!(length >= 0 && offset + length <= region.size)) {
      throw new UsageError(`${length} bytes at ${hex(whole)} do not fit ${region.label}, which has ${region.size}`);
    }
    return region.bytes.slice(offset, offset + length);
  }
}
