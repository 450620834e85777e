/** What instructions and observers see of a running launch. These types refer to each other, so they share a file. */
import type { PtxFunction, Statement, Variable } from "../../ptx/ast.ts";
import type { Dim3 } from "../../ptx/types.ts";
import type { Externals } from "../externals.ts";
import type { BasicBlock } from "./flow.ts";
import type { LaunchShape, Linked, Placement } from "./launch.ts";
import type { GlobalMemory, Region } from "./memory.ts";

/** Carries out an instruction for the lanes of `mask`. */
export type Step = (warp: Warp, mask: number) => void;

/** A decoded instruction. */
export interface Op {
  readonly step: Step;
  /** The bank word of the guard predicate, or -1; and all ones if it is negated. */
  readonly guard: number;
  readonly guardFlip: number;
  /** After it, paths may part, meet or wait. */
  readonly endsRun: boolean;
  readonly pc: number;
  readonly basicBlock: BasicBlock;
  readonly statement: Statement;
  readonly owner: PtxFunction;
}

/** A decoded function. */
export interface Routine {
  readonly index: number;
  readonly definition: PtxFunction;
  readonly ops: readonly Op[];
  /** Each register's first column, or a predicate's word, by the register's index. */
  readonly columns: readonly number[];
  /** The column of each lane's frame address, followed by that of its caller's stack pointer. */
  readonly frameColumn: number;
  /** The words of a bank that hold registers. Temporaries and constants follow. */
  readonly registerWords: number;
  readonly initialBank: Int32Array;
  /** Where `.param` and `.local` variables lie in the frame. Parameters come first. */
  readonly frameOffsets: ReadonlyMap<Variable, number>;
  readonly parameterBytes: number;
  readonly frameBytes: number;
  readonly frameAlignment: number;
}

/** A kernel's code, and that of the functions it calls. */
export interface Executable {
  readonly linked: Linked;
  readonly shared: Placement & { readonly dynamicOffset: number };
  /** Those that have been decoded so far, by their `index`. */
  readonly routines: readonly Routine[];
  /** The variables that lie in a region, if it is one that has any. */
  placementIn(region: Region): Placement | undefined;
  routineOf(definition: PtxFunction): Routine;
}

/** One call of a function, shared by the lanes that made it together. */
export interface Frame {
  readonly routine: Routine;
  readonly depth: number;
  readonly caller?: {
    readonly frame: Frame;
    readonly pc: number;
    /** Takes the results, pops the stack and restores `saved`. */
    readonly leave: (warp: Warp, mask: number, frame: Frame) => void;
  };
  /** Of a recursive call, the registers of the function's previous activation. */
  readonly saved?: Int32Array;
  /** The size of `saved`, summed over this call and its callers. */
  readonly savedBytes: number;
}

/** What a path is blocked on: other lanes at the same `key`, which for a block's barrier is its number. */
export interface Wait {
  readonly op: Op;
  readonly key: string | number;
  /** Completes the instruction once the wait is over. */
  readonly finish: Step | undefined;
}

/** Lanes that are at the same instruction of the same call. */
export interface Path {
  mask: number;
  frame: Frame;
  /** The next instruction. */
  pc: number;
  /** The rank of the basic block that it has just left, or -1 within one. */
  cameFrom: number;
  wait: Wait | undefined;
  /** It has been polling memory, and lets others run. */
  yielded: boolean;
  /** How many polls its warp had made when it last ran, or could not. */
  ranAt: number;
}

/** A function's registers, temporaries and constants. A recursive call saves and restores its own lanes. */
export interface Bank {
  readonly words: Int32Array;
  readonly floats: Float32Array;
}

/** Up to 32 threads. */
export interface Warp {
  readonly grid: Grid;
  readonly block: Block;
  readonly index: number;
  readonly banks: readonly Bank[];
  readonly stacks: readonly Region[];
  /** Each lane's `%tid.x`, then `.y`, then `.z`. */
  readonly threadIds: Int32Array;
  readonly carries: Uint8Array;
  /** Each lane's member mask and two words of operand at its latest warp-level instruction. */
  readonly members: Int32Array;
  readonly offered: Int32Array;
  readonly paths: Path[];
  /** The lanes that have not exited. */
  alive: number;
  /** The running path, the instruction it is at, and its function's bank. */
  readonly path: Path;
  op: Op;
  readonly words: Int32Array;
  readonly floats: Float32Array;
  /** Where the latest address that `locate` was given lies. */
  region: Region;
  bankOf(routine: Routine): Bank;
  /** A thread's local memory. Its size is the stack pointer. */
  stackOf(lane: number): Region;
  /** Makes `path` the one whose registers instructions see. */
  focus(path: Path): void;
  /** A path of just these lanes of `path`, by default the running one. */
  split(mask: number, path?: Path): Path;
  /** Notes a read that a spin loop might make. `slot` keeps a digest of what the instruction saw last time. */
  polled(slot: number, digest: number): void;
}

/** Sets of warps are masks too. */
export interface Barrier {
  /** How many warps take part; 0 for all that have not exited. */
  expected: number;
  arrived: number;
  waiting: number;
  /** For `bar.red`: the threads that have arrived, and those of them whose predicate holds. */
  voters: number;
  votes: number;
}

export interface Block {
  readonly grid: Grid;
  readonly shared: Region;
  readonly warps: readonly Warp[];
  /** Its number in the grid, x fastest. */
  readonly index: number;
  readonly id: Dim3;
  barrier(id: number): Barrier;
  arrive(warp: Warp, key: number): void;
  /** Barriers stop waiting for a warp that has exited. */
  retire(warp: Warp): void;
}

/** Hands out a launch's blocks in order, to one thread or several. */
export interface BlockSource {
  /** The next block's number; at or past the end of the grid when there is none. */
  claim(): number;
  progressed(): void;
  /** Called each time this thread's blocks have spun back to the same state: whether no other thread can free them. */
  isDeadlocked(): boolean;
}

export interface Environment {
  readonly memory: GlobalMemory;
  readonly blocks: BlockSource;
  readonly externals?: Externals;
  print(text: string, block: number): void;
}

/** One thread's share of a launch. */
export interface Grid {
  readonly executable: Executable;
  readonly launch: LaunchShape;
  readonly environment: Environment;
  readonly observers: Observer[];
  readonly blockThreads: number;
  readonly kernelFrame: Frame;
  readonly parameters: Region;
  readonly constants: Region;
  readonly resident: readonly Block[];
  /** Counts warp-instructions, and serves as `%clock`. */
  clock: number;
  /** Counts thread-instructions. */
  instructions: number;
  readonly blocksDone: number;
  /** What `printf` would have used of a GPU's log, so that a kernel meets much the same limit on either device. */
  logBytes: number;
  /** Counts the reads that a wait might make, since a block last began or ended. */
  polls: number;
  isPaused: boolean;
}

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
  lanesArrived?(warp: Warp, lanes: number): void;
  /** `lanes` have synchronised with those that their `warp.members` name. */
  lanesSynced?(warp: Warp, lanes: number): void;
  /** All of the warp's threads are at the barrier, each path at its `wait.op`. */
  barrierReached?(warp: Warp, id: number): void;
  /** `waiting` are the warps that go on; `whole` says that every running warp of the block took part. */
  barrierPassed?(block: Block, id: number, waiting: readonly Warp[], whole: boolean): void;
  /** A fault is about to be reported, so whatever was found before it must be reported now. */
  flush?(): void;
  /** The launch has finished or failed. */
  ended?(): void;
}
