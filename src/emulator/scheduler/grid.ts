import { PARAM_WINDOW } from "../../ptx/addresses.ts";
import { volume } from "../machine/geometry.ts";
import type { LaunchShape } from "../machine/launch.ts";
import { Region } from "../machine/memory.ts";
import type { Block, Environment, Executable, Frame, Grid, Observer } from "../machine/state.ts";
import { BlockScheduler } from "./block.ts";
import { deadlock } from "./deadlock.ts";
import { SpinDetector } from "./spins.ts";
import type { WarpScheduler } from "./warp.ts";

/** The instructions that a warp runs before the next one's turn. */
export const TURN = 512;
/** As many as the largest NVIDIA GPUs hold. */
export const MAX_RESIDENT_WARPS = 8448;
const IDLE_ROUNDS_BEFORE_ADMISSION = 4;
/** A wait that sees something new each time never looks idle, so this many polls count as waiting too. */
const POLLS_BEFORE_ADMISSION = 2 ** 14;
/** Such threads may well be at work, so they are looked at seldom. */
const BUSY_ROUNDS_PER_LOOK = 16;

/** Runs a block at a time, and admits more only while those resident wait on memory. */
export class GridScheduler implements Grid {
  readonly executable: Executable;
  readonly launch: LaunchShape;
  readonly environment: Environment;
  readonly observers: Observer[] = [];
  readonly blockThreads: number;
  readonly kernelFrame: Frame;
  readonly parameters: Region;
  readonly constants: Region;
  readonly resident: BlockScheduler[] = [];
  clock = 0;
  instructions = 0;
  blocksDone = 0;
  logBytes = 0;
  polls = 0;
  isPaused = false;
  /** The warp that ran last. */
  current: WarpScheduler | undefined;
  readonly #spare: BlockScheduler[] = [];
  /** Watches once threads seem to wait and no block is left to admit. */
  #spins: SpinDetector | undefined;
  #busyRounds = 0;
  #blockTurn = 0;
  #warpTurn = 0;
  #hasProgressed = true;
  #idleRounds = 0;

  constructor(executable: Executable, launch: LaunchShape, environment: Environment) {
    this.executable = executable;
    this.launch = launch;
    this.environment = environment;
    this.blockThreads = volume(launch.block);
    this.kernelFrame = { routine: executable.routineOf(executable.linked.entry), depth: 0, savedBytes: 0 };
    this.parameters = new Region("param", PARAM_WINDOW, "the kernel's parameters", launch.parameters.byteLength);
    this.parameters.words.set(launch.parameters);
    const { id } = executable.linked.constants;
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
      if (this.current.run(TURN, this.#spins)) this.#hasProgressed = true;
      if (this.isPaused) break;
      if (++this.#warpTurn < block.warps.length) continue;
      this.#warpTurn = 0;
      if (block.running !== 0) {
        this.#blockTurn++;
      } else {
        this.resident.splice(this.#blockTurn, 1);
        this.#spare.push(block);
        this.blocksDone++;
        this.#stopWatching();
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
      this.environment.blocks.progressed();
    } else {
      const isBlocked = (block: Block): boolean => block.warps.every((warp) => warp.paths.every((path) => path.wait));
      const blocked = this.resident.find(isBlocked);
      if (blocked) throw deadlock(blocked);
    }
    const pollsMuch = this.polls > POLLS_BEFORE_ADMISSION && ++this.#busyRounds % BUSY_ROUNDS_PER_LOOK === 0;
    if (this.resident.length === 0) this.#admit(this.launch.gridSyncId ? Infinity : 1);
    else if (pollsMuch || this.#idleRounds >= IDLE_ROUNDS_BEFORE_ADMISSION) this.#relieve();
    return this.resident.length > 0;
  }

  /** The blocks may be waiting for one that has not started, or for ever. */
  #relieve(): void {
    const hasRoom = this.resident.length * this.resident[0].warps.length < MAX_RESIDENT_WARPS;
    if (hasRoom && this.#admit(1 + (this.resident.length >> 2))) return;
    this.#spins ??= new SpinDetector(this.environment.memory);
    if (this.#spins.repeats(this.resident) && this.environment.blocks.isDeadlocked()) throw deadlock(this.resident[0]);
  }

  #stopWatching(): void {
    this.polls = 0;
    this.#spins = undefined;
  }

  #admit(count: number): boolean {
    const blocks = volume(this.launch.grid);
    for (let admitted = 0; admitted < count; admitted++) {
      const index = this.environment.blocks.claim();
      if (index >= blocks) return admitted > 0;
      const block = this.#spare.pop() ?? new BlockScheduler(this);
      this.resident.push(block);
      block.start(index);
      this.#stopWatching();
    }
    return true;
  }
}
