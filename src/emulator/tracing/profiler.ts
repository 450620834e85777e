import { countBits } from "../machine/lanes.ts";
import type { Place } from "../reports.ts";
import type { MemoryAccess, TraceEvent, Tracer } from "./tracing.ts";

export interface ProfileCounts {
  /** Each time a warp executed an instruction, with however many lanes. */
  readonly warpInstructions: number;
  /** Those, times their active lanes. */
  readonly threadInstructions: number;
  /** Branches that sent a warp's lanes different ways. */
  readonly divergentBranches: number;
  /** Warp-instructions that accessed shared memory. */
  readonly sharedRequests: number;
  /** The extra passes that those took because lanes wanted different words of one bank. */
  readonly bankConflicts: number;
  /** Warp-instructions that accessed global memory. */
  readonly globalRequests: number;
  /** The 32-byte sectors that those touched. */
  readonly sectors: number;
  /** The sectors that the same bytes would have filled, had they been adjacent. */
  readonly idealSectors: number;
}

export interface ProfileRow extends ProfileCounts {
  /** The line's first instruction to have run. */
  readonly place: Place;
}

type Tally = { -readonly [Name in keyof ProfileCounts]: number };

const noCounts = (): Tally => ({
  warpInstructions: 0,
  threadInstructions: 0,
  divergentBranches: 0,
  sharedRequests: 0,
  bankConflicts: 0,
  globalRequests: 0,
  sectors: 0,
  idealSectors: 0,
});

function addTo(sum: Tally, counts: ProfileCounts): Tally {
  for (const name of Object.keys(sum) as (keyof Tally)[]) sum[name] += counts[name];
  return sum;
}

const BANKS = 32;
const SECTOR_BYTES = 32;

/** The hardware serves 128 bytes a pass: a whole warp's words, half a warp's doubles, a quarter's `float4`s. */
function bankConflictsOf(accesses: readonly MemoryAccess[]): number {
  const passes = new Map<number, Set<number>>();
  const made = new Array<number>(32).fill(0);
  for (const { lane, offset, size } of accesses) {
    const pass = 32 * made[lane]++ + Math.floor((lane * Math.max(size, 4)) / (4 * BANKS));
    const words = passes.get(pass) ?? new Set();
    passes.set(pass, words);
    for (let at = offset & ~3; at < offset + size; at += 4) words.add(at >> 2);
  }
  let conflicts = 0;
  for (const words of passes.values()) {
    const perBank = new Array<number>(BANKS).fill(0);
    for (const word of words) perBank[word % BANKS]++;
    conflicts += Math.max(...perBank) - 1;
  }
  return conflicts;
}

function countSectors(tally: Tally, accesses: readonly MemoryAccess[]): void {
  const keyOf = ({ allocation, offset }: MemoryAccess): number => (allocation % 2 ** 20) * 2 ** 32 + offset;
  const distinct = new Map(accesses.map((access) => [keyOf(access), access.size]));
  const bytes = [...distinct.values()].reduce((sum, size) => sum + size);
  tally.globalRequests++;
  tally.sectors += new Set([...distinct.keys()].map((key) => Math.floor(key / SECTOR_BYTES))).size;
  tally.idealSectors += Math.ceil(bytes / SECTOR_BYTES);
}

/** Counts what a kernel does, by line. Give it to a context as one of `emulator.tracers`; it sums over launches. */
export class Profiler implements Tracer {
  readonly #tallies = new Map<Place, Tally>();

  afterInstruction({ place, active, diverged, accesses }: TraceEvent): void {
    const tally = this.#tallies.get(place) ?? noCounts();
    this.#tallies.set(place, tally);
    tally.warpInstructions++;
    tally.threadInstructions += countBits(active | 0);
    if (diverged) tally.divergentBranches++;
    if (accesses.length === 0) return;
    const [shared, global] = ["shared", "global"].map((space) => accesses.filter((access) => access.space === space));
    if (global.length > 0) countSectors(tally, global);
    if (shared.length === 0) return;
    tally.sharedRequests++;
    tally.bankConflicts += bankConflictsOf(shared);
  }

  get total(): ProfileCounts {
    return [...this.#tallies.values()].reduce(addTo, noCounts());
  }

  /** A row for each line that ran, in order. By `source`, instructions without line information are left out. */
  lines(of: "ptx" | "source" = "ptx"): ProfileRow[] {
    const rows = new Map<string, { file: string; line: number; place: Place; tally: Tally }>();
    for (const [place, tally] of this.#tallies) {
      const position = of === "ptx" ? { file: place.ptxFile, line: place.ptxLine } : place.source;
      if (!position) continue;
      const { file, line } = position;
      const row = rows.get(`${line} ${file}`) ?? { file, line, place, tally: noCounts() };
      rows.set(`${line} ${file}`, row);
      addTo(row.tally, tally);
    }
    return [...rows.values()]
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
      .map(({ place, tally }) => ({ place, ...tally }));
  }

  reset(): void {
    this.#tallies.clear();
  }
}
