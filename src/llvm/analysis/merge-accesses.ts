/**
 * Finds the loads, and the stores, of a block that can become one vector access. LLVM splits a `float4` into four
 * floats and leaves it to the back end to join them. Loads move up to the first of them, and stores down to the last.
 */
import { type Access, type Block, calleeName, type Instruction, type IrFunction, type Value } from "../ir.ts";
import { atInstruction } from "../refusal.ts";
import { alignmentAfter, leavesOf } from "../types.ts";
import { sumOf } from "./offsets.ts";
import type { Space } from "./spaces.ts";

export interface Merged {
  /** Where the access is made. */
  readonly anchor: Instruction;
  /** In the order of their addresses, with no gaps. The offsets count from the first. */
  readonly members: readonly { readonly access: Instruction & Access; readonly offset: number }[];
  /** It is the size too. */
  readonly alignment: number;
  /** The bytes after the last member, which a load fetches for nothing. */
  readonly unread: number;
}

/** What is known of a function's pointers. */
export interface Pointers {
  spaceOf(pointer: Value): Space;
  alignmentOf(pointer: Value): number;
}

/** The bytes that a plain load or store touches. */
interface Footprint {
  readonly access: Instruction & Access;
  /** Among the block's footprints. */
  readonly position: number;
  /** Equal for addresses that differ by a constant. */
  readonly family: string;
  readonly root: Value;
  readonly space: Space;
  readonly alignment: number;
  start: number;
  end: number;
}

const VECTOR_BYTES = [16, 8, 4, 2];
/** How many other accesses one may move past. It keeps the time linear. */
const MAX_DISTANCE = 128;

/** Intrinsics and maths functions that leave memory alone, unless they are given a pointer. */
const COMPUTES = /^(?:__nv_|llvm\.(?!nvvm\.|trap|debugtrap)|llvm\.nvvm\.(?:read\.ptx|\w+\.(?:r[nzmp]|approx)\.))/;

function ordersMemory(instruction: Instruction): boolean {
  const { opcode, operands } = instruction;
  if (opcode !== "call") return /^(?:load|store|atomicrmw|cmpxchg|fence)$/.test(opcode);
  const name = calleeName(instruction) ?? "";
  return (
    !/^llvm\.lifetime/.test(name) && (!COMPUTES.test(name) || operands.some(({ type }) => type.kind === "pointer"))
  );
}

/** Undefined unless the value fills its bytes. */
function denseBytes({ opcode, type, operands }: Access): number | undefined {
  let end = 0;
  for (const { offset, bits } of leavesOf(opcode === "load" ? type : operands[1].type)) {
    if (offset !== end || bits % 8 !== 0) return undefined;
    end += bits / 8;
  }
  return end || undefined;
}

/** As with nvcc, the `w` of a `float4` in an argument's array is loaded with the rest, even if nothing uses it. */
function fills(members: readonly Footprint[], bytes: number): boolean {
  const [{ access, space, root, start }, { end }] = [members[0], members[members.length - 1]];
  const isWholeObject =
    access.opcode === "load" && access.alignment === 16 && space === "global" && root.kind === "local";
  return end - start === bytes || (isWholeObject && bytes === 16 && end - start === 12);
}

const nameOf = (value: Value): string | undefined =>
  value.kind === "local" ? `%${value.name}` : value.kind === "global" ? `@${value.name}` : undefined;

class Merger {
  readonly merged = new Map<Instruction, Merged>();
  private readonly pointers: Pointers;
  private readonly arguments: ReadonlySet<Value>;
  private readonly restricted: ReadonlySet<Value>;

  constructor(fn: IrFunction, pointers: Pointers) {
    this.pointers = pointers;
    this.arguments = new Set(fn.arguments);
    this.restricted = new Set(fn.arguments.filter((_, index) => fn.parameters[index].attributes.has("noalias")));
  }

  block({ instructions }: Block): void {
    let stretch: Footprint[] = [];
    for (const instruction of instructions) {
      const footprint = atInstruction(instruction, () => this.footprintOf(instruction, stretch.length));
      if (footprint) stretch.push(footprint);
      else if (ordersMemory(instruction)) {
        this.stretch(stretch);
        stretch = [];
      }
    }
    this.stretch(stretch);
  }

  private footprintOf(access: Instruction, position: number): Footprint | undefined {
    if (access.opcode !== "load" && access.opcode !== "store") return undefined;
    const bytes = denseBytes(access);
    if (!bytes || access.ordering || access.flags.includes("volatile")) return undefined;
    const [pointer] = access.operands;
    const space = this.pointers.spaceOf(pointer);
    const { root, terms, constant } = sumOf(pointer, space);
    const start = Number(constant);
    if (!Number.isSafeInteger(start) || ![root, ...terms.map(({ index }) => index)].every(nameOf)) return undefined;
    const alignment = Math.max(access.alignment, this.pointers.alignmentOf(pointer));
    const indices = terms.map(({ index, isSigned, scale }) => `${nameOf(index)} ${isSigned} ${scale}`).sort();
    const family = JSON.stringify([space, nameOf(root), indices]);
    return { access, position, family, root, space, alignment, start, end: start + bytes };
  }

  /** Accesses with nothing between them that orders memory. Loads go first: stores must know where they have moved. */
  private stretch(all: readonly Footprint[]): void {
    for (const opcode of all.length > 1 ? ["load", "store"] : []) {
      const runs = new Map<string, Map<number, Footprint>>();
      for (const footprint of all.filter(({ access }) => access.opcode === opcode)) {
        const run = runs.get(footprint.family) ?? new Map();
        if (run.has(footprint.start)) {
          this.run(run, all);
          run.clear();
        }
        runs.set(footprint.family, run.set(footprint.start, footprint));
      }
      for (const run of runs.values()) this.run(run, all);
    }
  }

  /** Cuts accesses of one family, by their starts, into aligned vectors. */
  private run(byStart: ReadonlyMap<number, Footprint>, all: readonly Footprint[]): void {
    const sorted = [...byStart.values()].sort((a, b) => a.start - b.start);
    const best = sorted.reduce((a, b) => (b.alignment > a.alignment ? b : a));
    let taken = -Infinity;
    for (const first of sorted) {
      if (first.start < taken) continue;
      const alignment = Math.max(first.alignment, alignmentAfter(best.alignment, first.start - best.start));
      for (const bytes of VECTOR_BYTES.filter((each) => each <= alignment)) {
        const members: Footprint[] = [];
        for (
          let next = byStart.get(first.start);
          next && next.end <= first.start + bytes;
          next = byStart.get(next.end)
        ) {
          members.push(next);
        }
        if (members.length < 2 || !fills(members, bytes) || !this.merge(members, bytes, all)) continue;
        taken = first.start + bytes;
        break;
      }
    }
  }

  private merge(members: readonly Footprint[], bytes: number, all: readonly Footprint[]): boolean {
    const isLoad = members[0].access.opcode === "load";
    const anchor = all[(isLoad ? Math.min : Math.max)(...members.map(({ position }) => position))];
    const mayMove = (member: Footprint): boolean => {
      const [from, to] = isLoad ? [anchor.position, member.position] : [member.position, anchor.position];
      const blocks = (other: Footprint): boolean =>
        (!isLoad || other.access.opcode === "store") && this.mayOverlap(member, other);
      return to - from <= MAX_DISTANCE && !all.slice(from + 1, to).some(blocks);
    };
    if (!members.every(mayMove)) return false;
    const [{ start }, { end }] = [members[0], members[members.length - 1]];
    const placed = members.map(({ access, start: own }) => ({ access, offset: own - start }));
    const merged = { anchor: anchor.access, members: placed, alignment: bytes, unread: start + bytes - end };
    for (const { access } of members) this.merged.set(access, merged);
    Object.assign(anchor, { start, end });
    return true;
  }

  private mayOverlap(a: Footprint, b: Footprint): boolean {
    if (a.family === b.family) return a.start < b.end && b.start < a.end;
    if (a.space !== b.space && a.space !== "generic" && b.space !== "generic") return false;
    if (nameOf(a.root) === nameOf(b.root)) return true;
    const isAllocated = (root: Value): boolean => root.kind === "local" && root.definition?.opcode === "alloca";
    const isKnown = (root: Value): boolean => isAllocated(root) || this.arguments.has(root) || root.kind === "global";
    const isApart = (root: Value): boolean => isAllocated(root) || this.restricted.has(root);
    return !(isKnown(a.root) && isKnown(b.root) && (isApart(a.root) || isApart(b.root)));
  }
}

/** For each access that is merged, the whole that it is part of. */
export function mergeAccesses(
  fn: IrFunction,
  blocks: readonly Block[],
  pointers: Pointers,
): ReadonlyMap<Instruction, Merged> {
  const merger = new Merger(fn, pointers);
  for (const block of blocks) merger.block(block);
  return merger.merged;
}
