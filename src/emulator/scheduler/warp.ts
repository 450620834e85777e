import { LOCAL_WINDOW } from "../../ptx/addresses.ts";
import { fault } from "../machine/faults.ts";
import { coordinatesOf } from "../machine/geometry.ts";
import { countBits, forEachLane, WARP_SIZE } from "../machine/lanes.ts";
import { Region } from "../machine/memory.ts";
import type { Bank, Block, Grid, Op, Path, Routine, Warp } from "../machine/state.ts";
import type { SpinDetector } from "./spins.ts";

/** A path yields after 16 polls that saw nothing new, or this many of any kind. Once it spins, two are enough. */
const PATIENCE = 4096;
const STALE_POLL_COST = PATIENCE / 16;
const TURNS_YIELDED = 16;
/** Nor is a path passed over for more than this many polls and, after that, than the few until the warp is whole. */
const STARVATION = PATIENCE / 4;
const SHORT_PATIENCE = 64;

function rankOf({ frame, pc, cameFrom }: Path): number {
  const { rank, latchRank } = frame.routine.ops[pc].basicBlock;
  return rank <= cameFrom ? latchRank : rank;
}

const runsBefore = (a: Path, b: Path): boolean =>
  (b.frame.depth - a.frame.depth || rankOf(a) - rankOf(b) || a.pc - b.pc) < 0;

/** Up to 32 threads, scheduled independently but run together wherever they are at the same instruction. */
export class WarpScheduler implements Warp {
  readonly grid: Grid;
  readonly block: Block;
  readonly index: number;
  readonly banks: Bank[] = [];
  readonly stacks: Region[] = [];
  readonly threadIds = new Int32Array(3 * WARP_SIZE);
  readonly carries = new Uint8Array(WARP_SIZE);
  readonly members = new Int32Array(WARP_SIZE);
  readonly offered = new Int32Array(2 * WARP_SIZE);
  paths: Path[] = [];
  alive = 0;
  path: Path;
  op: Op;
  words: Int32Array;
  floats: Float32Array;
  region: Region;
  #patience = PATIENCE;
  #isWaitingOnMemory = false;
  #fullTurns = 0;
  #polls = 0;
  /** The lanes that were alive when a path last starved. */
  #rivals = 0;
  readonly #iterations = new Float64Array(WARP_SIZE);

  constructor(block: Block, index: number) {
    this.grid = block.grid;
    this.block = block;
    this.index = index;
    this.region = block.shared;
    this.path = this.#firstPath();
    this.op = this.path.frame.routine.ops[0];
    const bank = this.bankOf(this.path.frame.routine);
    this.words = bank.words;
    this.floats = bank.floats;
    for (let lane = 0; lane < WARP_SIZE; lane++) {
      const id = coordinatesOf(index * WARP_SIZE + lane, this.grid.launch.block);
      for (let axis = 0; axis < 3; axis++) this.threadIds[axis * WARP_SIZE + lane] = id[axis];
    }
  }

  #firstPath(): Path {
    const lanes = Math.min(WARP_SIZE, this.grid.blockThreads - this.index * WARP_SIZE);
    const mask = (-1 >>> (WARP_SIZE - lanes)) | 0;
    return { mask, frame: this.grid.kernelFrame, pc: 0, cameFrom: -1, wait: undefined, yielded: false, ranAt: 0 };
  }

  /** Readies the warp for a new block, with nothing left over that could make results depend on the order of blocks. */
  start(): void {
    this.path = this.#firstPath();
    this.paths = [this.path];
    this.alive = this.path.mask;
    this.#patience = PATIENCE;
    this.#fullTurns = this.#polls = this.#rivals = 0;
    this.carries.fill(0);
    this.#iterations.fill(0);
    this.banks.forEach((bank, index) => {
      bank.words.fill(0, 0, this.grid.executable.routines[index].registerWords);
    });
    for (let lane = 0; lane < this.stacks.length; lane++) {
      this.stacks[lane]?.words.fill(0);
      this.stacks[lane]?.resize(this.path.frame.routine.frameBytes);
    }
  }

  bankOf(routine: Routine): Bank {
    if (!this.banks[routine.index]) {
      const words = routine.initialBank.slice();
      this.banks[routine.index] = { words, floats: new Float32Array(words.buffer) };
    }
    return this.banks[routine.index];
  }

  stackOf(lane: number): Region {
    this.stacks[lane] ??= new Region("local", LOCAL_WINDOW, "local memory", this.grid.kernelFrame.routine.frameBytes);
    return this.stacks[lane];
  }

  focus(path: Path): void {
    const bank = this.bankOf(path.frame.routine);
    this.path = path;
    this.words = bank.words;
    this.floats = bank.floats;
  }

  split(mask: number, path: Path = this.path): Path {
    if (mask === path.mask) return path;
    path.mask &= ~mask;
    const { frame, pc, cameFrom, wait } = path;
    const part = { mask, frame, pc, cameFrom, wait, yielded: false, ranAt: this.#polls };
    this.paths.push(part);
    return part;
  }

  polled(slot: number, digest: number): void {
    this.grid.polls++;
    if (++this.#polls % SHORT_PATIENCE === 0 && this.#favourStarved()) return;
    const isStale = this.words[slot] === digest;
    this.words[slot] = digest;
    this.#patience -= isStale ? STALE_POLL_COST : 1;
    if (this.#patience > 0) return;
    this.#patience = isStale ? 2 * STALE_POLL_COST : PATIENCE;
    this.#isWaitingOnMemory = isStale;
    this.path.yielded = true;
  }

  /** Lanes that retry can part and meet for ever ahead of the lane that they wait for. */
  #favourStarved(): boolean {
    const { paths } = this;
    if (paths.length === 1 && this.alive === this.#rivals) this.#rivals = 0;
    for (const path of paths) if (path.wait) path.ranAt = this.#polls;
    const oldest = this.#polls - (this.#rivals ? SHORT_PATIENCE : STARVATION);
    if (paths.every(({ ranAt }) => ranAt >= oldest)) return false;
    for (const path of paths) path.yielded = !path.wait && path.ranAt >= oldest;
    this.#rivals = this.alive;
    return true;
  }

  /** The path to run next, joined by all that have caught up with it. */
  #select(): Path | undefined {
    const { paths } = this;
    let best: Path | undefined;
    for (const path of paths) if (!path.wait && !path.yielded && (!best || runsBefore(path, best))) best = path;
    if (!best || paths.length === 1) return best;
    for (let index = paths.length - 1; index >= 0; index--) {
      const path = paths[index];
      if (path === best || path.wait || path.pc !== best.pc || path.frame !== best.frame) continue;
      best.mask |= path.mask;
      paths[index] = paths[paths.length - 1];
      paths.pop();
      this.#patience = PATIENCE;
    }
    return best;
  }

  /** Runs about `fuel` instructions. Returns false if it only waited: at a barrier, or by polling unchanged memory. */
  run(fuel: number, spins?: SpinDetector): boolean {
    const { grid } = this;
    const end = grid.clock + fuel;
    let path = this.#select();
    if (!path) return false;
    this.#isWaitingOnMemory = false;
    for (; path && grid.clock < end && !grid.isPaused; path = this.#select()) {
      this.focus(path);
      path.ranAt = this.#polls;
      spins?.visit(this, path);
      const { pc, mask } = path;
      if (grid.launch.loopBudget !== undefined) this.#countIteration(path, grid.launch.loopBudget);
      const count = (grid.observers.length === 0 ? this.#runStraight(path) : this.#runObserved(path)) - pc;
      grid.clock += count;
      grid.instructions += count * countBits(mask);
    }
    // Those that have yielded go on waiting while another path runs, but not for ever.
    if (grid.isPaused || (path && ++this.#fullTurns % TURNS_YIELDED !== 0)) return true;
    let hasYielded = false;
    for (const each of this.paths) {
      hasYielded ||= each.yielded;
      each.yielded = false;
    }
    return path !== undefined || !hasYielded || !this.#isWaitingOnMemory;
  }

  #countIteration({ frame, pc, mask, cameFrom }: Path, budget: number): void {
    this.op = frame.routine.ops[pc];
    // A call counts too, or recursion could run for ever with no loop.
    const isCall = pc === 0 && frame !== this.grid.kernelFrame;
    if (this.op.basicBlock.rank > cameFrom && !isCall) return;
    forEachLane(mask, (lane) => {
      if (++this.#iterations[lane] <= budget) return;
      fault(
        this,
        lane,
        "loop-budget",
        `the thread has used up its ${budget} loop iterations; look for an endless loop, or raise loopBudget`,
      );
    });
  }

  /** Runs to the next instruction after which paths may part or meet, and returns the index after it. */
  #runStraight(path: Path): number {
    const { ops } = path.frame.routine;
    const { mask } = path;
    const { words } = this;
    for (let pc = path.pc; ; pc++) {
      const op = ops[pc];
      const enabled = op.guard < 0 ? mask : mask & (words[op.guard] ^ op.guardFlip);
      this.op = op;
      if (op.endsRun) advance(path, op);
      if (enabled !== 0) op.step(this, enabled);
      if (op.endsRun) return pc + 1;
    }
  }

  #runObserved(path: Path): number {
    const { ops } = path.frame.routine;
    const { mask } = path;
    const { grid, words } = this;
    for (let pc = path.pc; ; pc++) {
      const op = ops[pc];
      const enabled = op.guard < 0 ? mask : mask & (words[op.guard] ^ op.guardFlip);
      this.op = op;
      for (const observer of grid.observers) grid.isPaused ||= observer.beforeOp?.(this, op, mask, enabled) === true;
      if (grid.isPaused) return pc;
      advance(path, op);
      if (enabled !== 0) op.step(this, enabled);
      for (const observer of grid.observers) observer.afterOp?.(this, op, mask, enabled);
      if (op.endsRun) return pc + 1;
    }
  }
}

function advance(path: Path, { pc, basicBlock }: Op): void {
  path.pc = pc + 1;
  path.cameFrom = pc === basicBlock.last ? basicBlock.rank : -1;
}
