import type { BlockSource, Grid } from "../machine/state.ts";

const [NEXT_BLOCK, STOPPED, EPOCH, SLOTS_TAKEN] = [0, 1, 2, 3];
const HEADER_BYTES = 64;
/** Each slot has a cache line of doubles. */
const SLOT = 8;
const [BLOCKS, INSTRUCTIONS, REPEATS] = [0, 1, 2];

/** The block counter is 32 bits wide, and every claim past the end still raises it. */
export const MAX_SHARED_BLOCKS = 2 ** 30;

/** A thread may have been freed just after its last repeat, so all must be seen to repeat several times over. */
const DEADLOCK_ROUNDS = 3;

/** One thread's view of what the threads of a launch share: which block is next, and how each is getting on. */
export class WorkQueue implements BlockSource {
  readonly buffer: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #slots: Float64Array;
  readonly #slot: number;
  #epoch = -1;
  #repeatsSeen: number[] = [];
  #rounds = 0;

  static create(threads: number): WorkQueue {
    const queue = new WorkQueue(new SharedArrayBuffer(HEADER_BYTES + threads * SLOT * 8), 0);
    queue.takeSlot();
    return queue;
  }

  constructor(buffer: SharedArrayBuffer, slot: number) {
    this.buffer = buffer;
    this.#header = new Int32Array(buffer);
    this.#slots = new Float64Array(buffer, HEADER_BYTES);
    this.#slot = slot * SLOT;
  }

  takeSlot(): number {
    return Atomics.add(this.#header, SLOTS_TAKEN, 1);
  }

  claim(): number {
    return Atomics.add(this.#header, NEXT_BLOCK, 1);
  }

  stop(): void {
    Atomics.store(this.#header, STOPPED, 1);
  }

  get isStopped(): boolean {
    return Atomics.load(this.#header, STOPPED) !== 0;
  }

  /** Workers publish; the calling thread reads the sums. */
  publish({ blocksDone, instructions }: Grid): void {
    this.#slots[this.#slot + BLOCKS] = blocksDone;
    this.#slots[this.#slot + INSTRUCTIONS] = instructions;
  }

  get othersBlocks(): number {
    return this.#column(BLOCKS).reduce((sum, count) => sum + count);
  }

  get othersInstructions(): number {
    return this.#column(INSTRUCTIONS).reduce((sum, count) => sum + count);
  }

  progressed(): void {
    Atomics.add(this.#header, EPOCH, 1);
  }

  finish(): void {
    this.#slots[this.#slot + REPEATS] = Infinity;
  }

  isDeadlocked(): boolean {
    this.#slots[this.#slot + REPEATS]++;
    const epoch = Atomics.load(this.#header, EPOCH);
    const repeats = this.#column(REPEATS);
    if (epoch === this.#epoch && !repeats.every((count, slot) => count >= this.#repeatsSeen[slot] + 2)) return false;
    this.#rounds = epoch === this.#epoch ? this.#rounds + 1 : 0;
    this.#epoch = epoch;
    this.#repeatsSeen = repeats;
    return this.#rounds >= DEADLOCK_ROUNDS;
  }

  #column(field: number): number[] {
    return Array.from(
      { length: Atomics.load(this.#header, SLOTS_TAKEN) },
      (_, slot) => this.#slots[slot * SLOT + field],
    );
  }
}
