import type { BlockSource, Grid } from "../machine/grid.ts";

const [NEXT_BLOCK, STOPPED, EPOCH, SEATS_TAKEN] = [0, 1, 2, 3];
const HEADER_BYTES = 64;
/** Each seat has a cache line of doubles. */
const SEAT = 8;
const [BLOCKS, INSTRUCTIONS, REPEATS] = [0, 1, 2];

/** The block counter is 32 bits wide, and every claim past the end still raises it. */
export const MAX_SHARED_BLOCKS = 2 ** 30;

/** A thread may have been freed just after its last repeat, so all must be seen to repeat several times over. */
const HOPELESS_ROUNDS = 3;

/** One thread's view of what the threads of a launch share: which block is next, and how each is getting on. */
export class Roster implements BlockSource {
  readonly buffer: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #seats: Float64Array;
  readonly #seat: number;
  #epoch = -1;
  #repeatsSeen: number[] = [];
  #rounds = 0;

  static create(threads: number): Roster {
    const roster = new Roster(new SharedArrayBuffer(HEADER_BYTES + threads * SEAT * 8), 0);
    roster.takeSeat();
    return roster;
  }

  constructor(buffer: SharedArrayBuffer, seat: number) {
    this.buffer = buffer;
    this.#header = new Int32Array(buffer);
    this.#seats = new Float64Array(buffer, HEADER_BYTES);
    this.#seat = seat * SEAT;
  }

  takeSeat(): number {
    return Atomics.add(this.#header, SEATS_TAKEN, 1);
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
    this.#seats[this.#seat + BLOCKS] = blocksDone;
    this.#seats[this.#seat + INSTRUCTIONS] = instructions;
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
    this.#seats[this.#seat + REPEATS] = Infinity;
  }

  isHopeless(): boolean {
    this.#seats[this.#seat + REPEATS]++;
    const epoch = Atomics.load(this.#header, EPOCH);
    const repeats = this.#column(REPEATS);
    if (epoch === this.#epoch && !repeats.every((count, seat) => count >= this.#repeatsSeen[seat] + 2)) return false;
    this.#rounds = epoch === this.#epoch ? this.#rounds + 1 : 0;
    this.#epoch = epoch;
    this.#repeatsSeen = repeats;
    return this.#rounds >= HOPELESS_ROUNDS;
  }

  #column(field: number): number[] {
    return Array.from(
      { length: Atomics.load(this.#header, SEATS_TAKEN) },
      (_, seat) => this.#seats[seat * SEAT + field],
    );
  }
}
