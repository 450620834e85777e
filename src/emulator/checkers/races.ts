import { BLOCK_SCOPE, READ, SILENT, STRONG, WRITE } from "../machine/access-flags.ts";
import { accessName } from "../machine/addressing.ts";
import { describeAccess, faultAt, placeOf, type ThreadFault } from "../machine/faults.ts";
import { coordinatesOf } from "../machine/geometry.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Block, Observer, Op, Warp } from "../machine/state.ts";
import { type Epoch, Ordering } from "./ordering.ts";
import { Reporter } from "./reporter.ts";
import { Shadow } from "./shadow.ts";

/** A record of an access is its time, its block, and a word with its thread, flags and instruction. */
const RECORD = 3;
const [FLAGS_SHIFT, OP_SHIFT] = [10, 16];
/** A cell keeps the latest write and the earlier one most likely to race, and the same of reads. */
const [WRITES, READS, CELL] = [0, 2 * RECORD, 4 * RECORD];

interface PastAccess extends Epoch {
  readonly flags: number;
  readonly op: number;
}

function pastAt(records: Uint32Array, at: number): PastAccess {
  const word = records[at + 2];
  return {
    time: records[at],
    block: records[at + 1],
    thread: word & 1023,
    flags: (word >> FLAGS_SHIFT) & 63,
    op: word >>> OP_SHIFT,
  };
}

interface Access {
  readonly warp: Warp;
  readonly lane: number;
  readonly region: Region;
  readonly offset: number;
  readonly flags: number;
  readonly isAtomic: boolean;
}

/** By distance: who the other party is, and what would order the two. */
const parties = [
  ["lane", "__syncwarp()"],
  ["warp", "__syncthreads()"],
  ["block", "__threadfence() and flag"],
];

const distanceOf = (warp: Warp, { block, thread }: Epoch): number =>
  block !== warp.block.index ? 2 : thread >> 5 !== warp.index ? 1 : 0;

const keyOf = (lines: string, distance: number): string => `${lines} ${distance}`;

const isAtomic = (flags: number): boolean => (flags & (READ | WRITE)) === (READ | WRITE);

/**
 * Finds two accesses to a byte of shared or global memory, one of them a write, that nothing orders.
 *
 * Two idioms that work are let pass: threads that all store the same value, and a plain read that only guesses what an
 * atomic will find, as in a compare-and-swap loop.
 */
export class RaceChecker implements Observer {
  readonly #reporter: Reporter;
  readonly #ordering = new Ordering();
  readonly #shadow = new Shadow(CELL);
  readonly #ops: Op[] = [];
  readonly #opNumbers = new Map<Op, number>();
  /** Reads that their warp followed with an atomic on the same cell. */
  readonly #guesses = new Set<number>();
  /** The widest race of each plain read with an atomic, held back until it is known whether the read is a guess. */
  readonly #deferred = new Map<
    number,
    { readonly lines: string; readonly distance: number; readonly found: ThreadFault }
  >();

  /** Races within a warp, by their lines. `__syncwarp()` is the wrong cure if those lines race more widely too. */
  readonly #withinWarps = new Map<string, ThreadFault>();
  readonly #isUrgent: boolean;

  /** `isUrgent` says that a debugger is to stop at each race as it happens. */
  constructor(reporter: Reporter, isUrgent: boolean) {
    this.#isUrgent = isUrgent;
    this.#reporter = reporter;
  }

  blockStarted(block: Block): void {
    this.#shadow.clear(block.shared);
    this.#ordering.start(block);
  }

  fenced(warp: Warp, _lanes: number, isBlockScoped: boolean): void {
    this.#ordering.fenced(warp, isBlockScoped);
  }

  lanesSynced(warp: Warp, lanes: number): void {
    this.#ordering.lanesSynced(warp, lanes);
  }

  barrierReached(warp: Warp, id: number): void {
    this.#ordering.barrierReached(warp, id);
  }

  barrierPassed(block: Block, id: number, waiting: readonly Warp[], isWhole: boolean): void {
    this.#ordering.barrierPassed(block, id, waiting, isWhole);
  }

  ended(): void {
    this.flush();
  }

  flush(): void {
    for (const [read, { lines, distance, found }] of this.#deferred) {
      if (this.#guesses.has(read)) continue;
      if (distance > 0) this.#reporter.report(keyOf(lines, distance), () => found);
      else if (!this.#withinWarps.has(lines)) this.#withinWarps.set(lines, found);
    }
    for (const [lines, found] of this.#withinWarps)
      if (!this.#isSeenWidely(lines)) this.#reporter.report(keyOf(lines, 0), () => found);
  }

  #isSeenWidely(lines: string): boolean {
    return [1, 2].some((distance) => this.#reporter.hasSeen(keyOf(lines, distance)));
  }

  accessed(warp: Warp, lane: number, region: Region, offset: number, size: number, flags: number): void {
    if (region.space !== "shared" && region.space !== "global") return;
    if (flags & STRONG && flags & READ) this.#ordering.acquire(warp, region, offset);
    // An atomic that changes nothing is only a read.
    const effect = isAtomic(flags) && flags & SILENT ? flags & ~(WRITE | SILENT) : flags;
    const access = { warp, lane, region, offset, flags: effect, isAtomic: isAtomic(flags) };
    this.#shadow.forEachCell(region, offset, size, (records, cell) => this.#visit(access, records, cell));
    if (flags & STRONG && flags & WRITE) this.#ordering.release(warp, lane, region, offset, flags);
  }

  #numberOf(op: Op): number {
    if (!this.#opNumbers.has(op)) this.#opNumbers.set(op, (this.#ops.push(op) - 1) & 0xffff);
    return this.#opNumbers.get(op) ?? 0;
  }

  #visit(access: Access, records: Uint32Array, cell: number): void {
    const { warp, lane, flags } = access;
    // A store that happens to leave the old value would race on other data, unless it repeats another thread's.
    const isRepeat = (flags & SILENT) !== 0 && this.#hasConcurrentWrite(access, records, cell);
    const changes = flags & WRITE && !isRepeat;
    for (let at = cell; at < cell + (changes || access.isAtomic ? CELL : READS); at += RECORD) {
      if (records[at] === 0) continue;
      const past = pastAt(records, at);
      if (access.isAtomic && this.#isGuess(warp, past)) this.#guesses.add(past.op);
      if (!changes && !(past.flags & WRITE)) continue;
      // A strong read comes after the strong write that it has seen, and from now on stands for it.
      if (flags & READ && flags & past.flags & STRONG && past.flags & WRITE) records[at] = 0;
      if (isRepeat || this.#ordering.isPlainlyAfter(warp, lane, past)) continue;
      if (changes || !(past.flags & SILENT)) this.#judge(access, past);
    }
    const latest = cell + (flags & WRITE ? WRITES : READS);
    if (flags & WRITE && !(flags & STRONG)) records.fill(0, cell, cell + (changes ? CELL : READS));
    else if (this.#worth(access, records, latest) >= this.#worth(access, records, latest + RECORD)) {
      records.copyWithin(latest + RECORD, latest, latest + RECORD);
    }
    // In a record, SILENT marks a value that several threads stored, any of which a later read may rely on.
    const kept = (flags & ~SILENT) | (isRepeat ? SILENT : 0);
    records[latest] = this.#ordering.now;
    records[latest + 1] = warp.block.index;
    records[latest + 2] =
      (WARP_SIZE * warp.index + lane) | (kept << FLAGS_SHIFT) | (this.#numberOf(warp.op) << OP_SHIFT);
  }

  /** Whether another thread has written the cell with nothing to order the two, or several have since the last barrier. */
  #hasConcurrentWrite({ warp, lane }: Access, records: Uint32Array, cell: number): boolean {
    return [cell + WRITES, cell + WRITES + RECORD].some((at) => {
      if (records[at] === 0) return false;
      const past = pastAt(records, at);
      const isOneOfSeveral = past.flags & SILENT && past.time > this.#ordering.lastBarrier(warp.block);
      return isOneOfSeveral || !this.#ordering.isPlainlyAfter(warp, lane, past);
    });
  }

  #isGuess(warp: Warp, { flags, block, thread, time }: PastAccess): boolean {
    return (
      flags === READ &&
      block === warp.block.index &&
      thread >> 5 === warp.index &&
      time > this.#ordering.lastBarrier(warp.block)
    );
  }

  /** How likely a past access is to race with something that would not race with the present one. */
  #worth({ warp, lane, flags }: Access, records: Uint32Array, at: number): number {
    if (records[at] === 0) return 0;
    const past = pastAt(records, at);
    const isWeaker = flags & STRONG && !(past.flags & STRONG);
    if (!isWeaker && this.#ordering.isPlainlyAfter(warp, lane, past)) return 0;
    return (isWeaker ? 4 : 1) + distanceOf(warp, past);
  }

  #judge(access: Access, past: PastAccess): void {
    const { warp, flags } = access;
    const isOutOfScope = (flags | past.flags) & BLOCK_SCOPE && past.block !== warp.block.index;
    if (flags & past.flags & STRONG && !isOutOfScope) return;
    const read = this.#possibleGuess(access, past);
    const distance = distanceOf(warp, past);
    if ((this.#deferred.get(read)?.distance ?? -1) >= distance || this.#guesses.has(read)) return;
    const lines = Reporter.keyOf("race", warp.op, this.#ops[past.op]);
    const key = keyOf(lines, distance);
    const isKnown = distance === 0 && (this.#withinWarps.has(lines) || this.#isSeenWidely(lines));
    if (isKnown || this.#reporter.hasSeen(key) || this.#ordering.isAfterByChain(warp, past)) return;
    if (read >= 0) this.#deferred.set(read, { lines, distance, found: this.#describe(access, past) });
    else if (distance === 0 && !this.#isUrgent) this.#withinWarps.set(lines, this.#describe(access, past));
    else this.#reporter.report(key, () => this.#describe(access, past));
  }

  /** Of a plain read and an atomic, the number of the read's instruction; of any other pair, -1. */
  #possibleGuess({ warp, flags }: Access, past: PastAccess): number {
    if (flags === READ && isAtomic(past.flags)) return this.#numberOf(warp.op);
    return past.flags === READ && isAtomic(flags) ? past.op : -1;
  }

  #describe({ warp, lane, region, offset, flags }: Access, past: PastAccess): ThreadFault {
    const { launch, executable } = warp.grid;
    const { where, memory } = describeAccess(warp, region, offset);
    const other = {
      block: coordinatesOf(past.block, launch.grid),
      thread: coordinatesOf(past.thread, launch.block),
      place: placeOf(executable, this.#ops[past.op]),
    };
    const [party, missing] = parties[distanceOf(warp, past)];
    const accesses = `this ${accessName(flags)} and another ${party}'s ${accessName(past.flags)}`;
    // A race that is reported as it happens may yet turn out to cross warps.
    const mayBeWider = this.#isUrgent && party === "lane" && warp.block.warps.length > 1;
    const barrier = mayBeWider ? `__syncthreads() or ${missing}` : missing;
    const message = `race in ${region.space} memory ${where}: no ${barrier} between ${accesses}`;
    return faultAt(warp, lane, warp.op, "race", message, { memory, other });
  }
}
