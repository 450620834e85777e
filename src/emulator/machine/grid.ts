import { PARAM_WINDOW } from "../../ptx/addresses.ts";
import type { Dim3 } from "../../ptx/types.ts";
import type { EmulatorOptions } from "../options.ts";
import { Block } from "./block.ts";
import { deadlock, SpinDetector } from "./deadlock.ts";
import { volume } from "./geometry.ts";
import { type GlobalMemory, Region } from "./memory.ts";
import type { Observer } from "./observer.ts";
import type { Program } from "./program.ts";
import type { Frame, Warp } from "./warp.ts";

/** What differs between two launches of a kernel. Plain data, so that it can be sent to a worker. */
export interface LaunchShape {
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly dynamicSharedBytes: number;
  readonly parameters: Uint32Array;
  /** A cooperative launch's allocation for `grid.sync()`; otherwise 0. */
  readonly gridSyncId: number;
  /** What recursion and `alloca` may add to a thread's stack. */
  readonly stackBytes: number;
  readonly logBytes: number;
  readonly loopBudget: number | undefined;
  /** Counts the context's launches. */
  readonly serial: number;
}

/** Hands out a launch's blocks in order, to one thread or several. */
export interface BlockSource {
  /** The next block's number; at or past the end of the grid when there is none. */
  claim(): number;
  progressed(): void;
  /** Called each time this thread's blocks have spun back to the same state: whether no other thread can free them. */
  isHopeless(): boolean;
}

export interface Environment {
  readonly memory: GlobalMemory;
  readonly blocks: BlockSource;
  readonly externals?: EmulatorOptions["externals"];
  print(text: string, block: number): void;
}

/** The instructions that a warp runs before the next one's turn. */
export const TURN = 512;
/** As many as the largest NVIDIA GPUs hold. */
export const MAX_RESIDENT_WARPS = 8448;
const IDLE_ROUNDS_BEFORE_ADMISSION = 4;

/** One thread's share of a launch. It runs a block at a time, and admits more only while those resident wait on memory. */
export class Grid {
  readonly program: Program;
  readonly launch: LaunchShape;
  readonly environment: Environment;
  readonly observers: Observer[] = [];
  readonly blockThreads: number;
  readonly kernelFrame: Frame;
  readonly parameters: Region;
  readonly constants: Region;
  readonly resident: Block[] = [];
  /** Counts warp-instructions, and serves as `%clock`. */
  clock = 0;
  /** Counts thread-instructions. */
  instructions = 0;
  blocksDone = 0;
  /** What `printf` would have used of a GPU's log, so that a kernel meets much the same limit on either device. */
  logBytes = 0;
  isPaused = false;
  /** The warp that ran last. */
  current: Warp | undefined;
  readonly #spare: Block[] = [];
  readonly #spins = new SpinDetector();
  #blockTurn = 0;
  #warpTurn = 0;
  #hasProgressed = true;
  #idleRounds = 0;

  constructor(program: Program, launch: LaunchShape, environment: Environment) {
    this.program = program;
    this.launch = launch;
    this.environment = environment;
    this.blockThreads = volume(launch.block);
    this.kernelFrame = { routine: program.routineOf(program.linked.entry), depth: 0, savedBytes: 0 };
    this.parameters = new Region("param", PARAM_WINDOW, "the kernel's parameters", launch.parameters.byteLength);
    this.parameters.words.set(launch.parameters);
    const { id } = program.linked.constants;
    const constants = environment.memory.regions.get(id);
    this.constants = new Region("const", id, "constant memory", constants?.size ?? 0, constants?.bytes.buffer);
  }

  /** Runs about `fuel` warp-instructions, or until an observer pauses it. Returns whether the launch is over. */
  run(fuel: number): boolean {
    const end = this.clock + fuel;
    this.isPaused = false;
    while (this.clock < end) {
      if (this.#blockTurn >= this.resident.length && !this.#startRound()) return true;
      const block = this.resident[this.#blockTurn];
      this.current = block.warps[this.#warpTurn];
      if (this.current.run(TURN)) this.#hasProgressed = true;
      if (this.isPaused) break;
      if (++this.#warpTurn < block.warps.length) continue;
      this.#warpTurn = 0;
      if (block.running !== 0) {
        this.#blockTurn++;
      } else {
        this.resident.splice(this.#blockTurn, 1);
        this.#spare.push(block);
        this.blocksDone++;
      }
    }
    return false;
  }

  /** Decides which blocks take part in the next round of turns. False when none is left. */
  #startRound(): boolean {
    this.#blockTurn = 0;
    this.#idleRounds = this.#hasProgressed ? 0 : this.#idleRounds + 1;
    this.#hasProgressed = false;
    if (this.#idleRounds === 0) {
      this.#spins.reset();
      this.environment.blocks.progressed();
    } else {
      this.#relieve();
    }
    if (this.resident.length === 0) this.#admit(this.launch.gridSyncId ? Infinity : 1);
    return this.resident.length > 0;
  }

  /** Nothing has advanced for a round: the blocks wait for one that has not started, or for ever. */
  #relieve(): void {
    const isBlocked = (block: Block): boolean => block.warps.every((warp) => warp.paths.every((path) => path.wait));
    const blocked = this.resident.find(isBlocked);
    if (blocked) throw deadlock(blocked);
    if (this.#idleRounds < IDLE_ROUNDS_BEFORE_ADMISSION) return;
    const hasRoom = this.resident.length * this.resident[0].warps.length < MAX_RESIDENT_WARPS;
    if (hasRoom && this.#admit(1 + (this.resident.length >> 2))) return;
    if (this.#spins.repeats(this.resident) && this.environment.blocks.isHopeless()) throw deadlock(this.resident[0]);
  }

  #admit(count: number): boolean {
    const blocks = volume(this.launch.grid);
    for (let admitted = 0; admitted < count; admitted++) {
      const index = this.environment.blocks.claim();
      if (index >= blocks) return admitted > 0;
      const block = this.#spare.pop() ?? new Block(this);
      this.resident.push(block);
      block.start(index);
    }
    return true;
  }
}
