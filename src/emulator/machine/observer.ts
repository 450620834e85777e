import type { Block } from "./block.ts";
import type { Region } from "./memory.ts";
import type { Op } from "./program.ts";
import type { Warp } from "./warp.ts";

/** Bits that describe a memory access. An atomic both reads and writes. */
export const READ = 1;
export const WRITE = 2;
/** Atomic, volatile, relaxed or stronger: it does not race with another such access. */
export const STRONG = 4;
/** Strong only among the threads of its block. */
export const BLOCK_SCOPE = 8;
export const RELEASE = 16;
/** A write that left the bytes as they were. */
export const SILENT = 32;

/** What checkers, tracers and the debugger see of a launch. Having any observer takes the interpreter off its fast paths. */
export interface Observer {
  blockStarted?(block: Block): void;
  /** Returning true pauses the launch; the same instruction is offered again when it resumes. */
  beforeOp?(warp: Warp, op: Op, active: number, enabled: number): boolean;
  afterOp?(warp: Warp, op: Op, active: number, enabled: number): void;
  /** Called once the access has happened. */
  accessed?(warp: Warp, lane: number, region: Region, offset: number, size: number, flags: number): void;
  /** New memory: a block of the heap, or the part of a stack from `start` on. Below `start` it holds parameters. */
  allocated?(region: Region, base: number, start: number): void;
  fenced?(warp: Warp, lanes: number, blockScope: boolean): void;
  /** `lanes` have reached a warp-level instruction, with their member masks in `warp.members`. */
  lanesOffered?(warp: Warp, lanes: number): void;
  /** `lanes` have synchronised with those that their `warp.members` name. */
  lanesMet?(warp: Warp, lanes: number): void;
  /** All of the warp's threads are at the barrier, each path at its `wait.op`. */
  barrierReached?(warp: Warp, id: number): void;
  /** `waiting` are the warps that go on; `whole` says that every running warp of the block took part. */
  barrierPassed?(block: Block, id: number, waiting: readonly Warp[], whole: boolean): void;
  /** The launch has finished or failed. */
  ended?(): void;
}
