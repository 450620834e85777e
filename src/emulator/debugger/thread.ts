import { addressOf } from "../../ptx/addresses.ts";
import type { Variable } from "../../ptx/ast.ts";
import type { StateSpace } from "../../ptx/types.ts";
import { UsageError } from "../../runtime/errors.ts";
import { regionAt } from "../machine/addressing.ts";
import { placeOf, threadIdOf } from "../machine/faults.ts";
import { hex } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Frame, Op, Path, Routine, Warp } from "../machine/state.ts";
import type { Place, ThreadId } from "../reports.ts";
import type { AssignmentLog } from "./assignments.ts";
import type { Activation } from "./environment.ts";
import { type RegisterValue, readRegister } from "./registers.ts";
import { scopesAt } from "./scope.ts";
import { SourceFrame } from "./source-frame.ts";
import type { SourceValue } from "./source-value.ts";
import { symbolsOf } from "./symbols.ts";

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
  /** Where it starts in local memory. Its parameters come first, and its local variables follow. */
  readonly address: bigint;
  readonly parameterBytes: number;
  readonly localBytes: number;
}

export const pathOf = (warp: Warp, lane: number): Path | undefined => warp.paths.find(({ mask }) => (mask >> lane) & 1);

/** A thread of a stopped launch. What it says holds until the launch resumes. */
export class Thread {
  readonly id: ThreadId;
  /** Its warp's index in the block. */
  readonly warp: number;
  readonly lane: number;
  readonly #warp: Warp;
  readonly #log: AssignmentLog;
  /** The instruction that it is in the middle of, such as the one that ended the launch. */
  readonly #executing: Op | undefined;

  /** @internal */
  constructor(warp: Warp, lane: number, log: AssignmentLog, executing?: Op) {
    this.id = threadIdOf(warp, lane);
    this.warp = warp.index;
    this.lane = lane;
    this.#warp = warp;
    this.#log = log;
    this.#executing = executing;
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
    return wait?.op ?? this.#executing ?? frame.routine.ops[pc];
  }

  #activations(): (Activation & { readonly op: Op })[] {
    const [warp, path] = [this.#warp, this.#path];
    const activations = [];
    const outerBanks = new Map<Routine, Int32Array>();
    let op = path && this.#opOf(path);
    for (let frame: Frame | undefined = path?.frame; frame && op; frame = frame.caller?.frame) {
      const { routine, saved, caller } = frame;
      const bank = outerBanks.get(routine) ?? warp.bankOf(routine).words;
      activations.push({ warp, lane: this.lane, frame, op, bank, log: this.#log });
      if (saved) outerBanks.set(routine, saved);
      op = caller?.frame.routine.ops[caller.pc - 1];
    }
    return activations;
  }

  /** Its calls in the PTX, innermost first. Empty once it has exited. */
  backtrace(): StackFrame[] {
    return this.#activations().map(({ frame, op, bank }) => this.#frameOf(frame.routine, op, bank));
  }

  /** Its calls in the source, inlined ones included, innermost first. Empty once it has exited. */
  sourceFrames(): SourceFrame[] {
    const [path, { executable }] = [this.#path, this.#warp.grid];
    // Its next instruction may not have been offered to the observers yet.
    if (path && !path.wait && !this.#executing) this.#log.reached(this.#warp, path.frame, path.pc, 1 << this.lane);
    return this.#activations().flatMap((activation) => {
      const { op } = activation;
      const scopes = scopesAt(symbolsOf(executable.linked.module, op.owner), op.pc);
      return scopes.map((scope) => new SourceFrame(scope, placeOf(executable, op), activation));
    });
  }

  /** The value of a C expression in its innermost source frame. */
  evaluate(expression: string): SourceValue {
    const [frame] = this.sourceFrames();
    if (!frame) throw new UsageError("the thread has exited, so it has no variables");
    return frame.evaluate(expression);
  }

  /** The local memory that its calls and their `alloca`s take. Its stack starts at local address 0. */
  get stackBytes(): number {
    return this.#path ? this.#warp.stackOf(this.lane).size : 0;
  }

  #frameOf(routine: Routine, op: Op, bank: Int32Array): StackFrame {
    const { definition, columns, frameColumn, frameOffsets, parameterBytes, frameBytes } = routine;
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
      address: BigInt(base),
      parameterBytes,
      localBytes: frameBytes - parameterBytes,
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

  /** Whether `read` would succeed: all of the bytes lie in one live allocation, or in its block's or its own memory. */
  canRead(space: StateSpace, address: bigint | number, length: number): boolean {
    const { region, offset } = this.#locate(space, BigInt(address));
    return region !== undefined && length >= 0 && offset + length <= region.size;
  }

  #locate(space: StateSpace, address: bigint): { region: Region | undefined; offset: number } {
    const region = regionAt(this.#warp, this.lane, space === "global" ? undefined : space, Number(address >> 32n));
    return { region, offset: Number(BigInt.asUintN(32, address)) };
  }

  /** A copy of `length` bytes as this thread sees them. A `global` address may be any generic one. */
  read(space: StateSpace, address: bigint | number, length: number): Uint8Array {
    const whole = BigInt(address);
    const { region, offset } = this.#locate(space, whole);
    if (!region) throw new UsageError(`${hex(whole)} lies in no allocation`);
    if (!this.canRead(space, whole, length)) {
      throw new UsageError(`${length} bytes at ${hex(whole)} do not fit ${region.label}, which has ${region.size}`);
    }
    return region.bytes.slice(offset, offset + length);
  }
}
