import { addressOf } from "../../ptx/addresses.ts";
import type { Job } from "../../runtime/backend.ts";
import { UsageError } from "../../runtime/errors.ts";
import { type ByteRange, forEachRow } from "../../runtime/ranges.ts";
import { READ, STRONG, WRITE } from "../machine/access-flags.ts";
import { accessName } from "../machine/addressing.ts";
import { describeAccess, faultAt, placeOf } from "../machine/faults.ts";
import { coordinatesOf } from "../machine/geometry.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { LaunchShape } from "../machine/launch.ts";
import type { Region } from "../machine/memory.ts";
import type { Executable, Grid, Observer, Op } from "../machine/state.ts";
import { EmulatorFault, type Report } from "../reports.ts";
import { Reporter } from "./reporter.ts";
import { Shadow } from "./shadow.ts";
import { type Chain, StreamOrder, type Turn } from "./stream-order.ts";

/** A transfer, or one instruction of one launch. */
interface Site {
  readonly turn: Turn;
  readonly flags: number;
  readonly instruction?: { readonly op: Op; readonly executable: Executable; readonly launch: LaunchShape };
}

interface PastAccess extends Site {
  /** Its thread's number in the grid. */
  readonly thread: number;
}

/** A cell keeps a site and a thread for a chain's last plain read, its last plain write and its last strong write. */
const [READS, WRITES, STRONG_WRITES, CELL] = [0, 2, 4, 6];

/** A strong read is not kept: it races only with a plain write. */
const recordOf = (flags: number): number | undefined =>
  flags & WRITE ? (flags & STRONG ? STRONG_WRITES : WRITES) : flags & STRONG ? undefined : READS;

const rivalsOf = (flags: number): number[] => [
  WRITES,
  ...(flags & STRONG ? [] : [STRONG_WRITES]),
  ...(flags & WRITE ? [READS] : []),
];

const nameOf = ({ turn: { job }, flags }: Site): string =>
  `the ${accessName(flags)} by "${job.label}" on ${job.streamName}`;

const describeRace = (where: string, present: Site, past: Site): string =>
  `race between streams ${where}: nothing orders ${nameOf(present)} and ${nameOf(past)}; ` +
  "give one the other's event in waitFor, or create the stream with { blocking: true }";

function partyOf({ instruction, thread }: PastAccess): Report["other"] {
  if (!instruction) return undefined;
  const { op, executable, launch } = instruction;
  const threads = launch.block[0] * launch.block[1] * launch.block[2];
  return {
    block: coordinatesOf(Math.floor(thread / threads), launch.grid),
    thread: coordinatesOf(thread % threads, launch.block),
    place: placeOf(executable, op),
  };
}

/** Finds two commands that touch the same byte, one of them writing it, when nothing orders them. */
export class StreamRaceChecker {
  readonly #order = new StreamOrder();
  readonly #shadows = new WeakMap<Region, Map<Chain, Shadow>>();
  /** In a cell they count from 1. */
  readonly #sites: Site[] = [];
  #turn: Turn | undefined;

  /** Until this is first called, nothing is checked. */
  start(job: Job): void {
    this.#turn = this.#order.start(job);
  }

  observer({ executable, launch, blockThreads }: Grid, reporter: Reporter): Observer | undefined {
    const turn = this.#turn;
    if (!turn) return undefined;
    const sites = new Map<Op, number[]>();
    return {
      accessed: (warp, lane, region, offset, size, allFlags) => {
        if (region.space !== "global") return;
        const [{ op }, flags] = [warp, allFlags & (READ | WRITE | STRONG)];
        const byFlags = sites.get(op) ?? [];
        byFlags[flags] ??= this.#sites.push({ turn, flags, instruction: { op, executable, launch } }) - 1;
        sites.set(op, byFlags);
        const thread = warp.block.index * blockThreads + WARP_SIZE * warp.index + lane;
        const past = this.#access(byFlags[flags], thread, region, offset, size)?.past;
        if (!past) return;
        reporter.report(`streams ${Reporter.keyOf("race", op, past.instruction?.op)}`, () => {
          const { where, memory } = describeAccess(warp, region, offset);
          const message = describeRace(where, { turn, flags }, past);
          return faultAt(warp, lane, op, "race", message, { memory, other: partyOf(past) });
        });
      },
    };
  }

  /** The error of a transfer that races. With a kernel, it is reported at the kernel's instruction. */
  transferred(region: Region, range: ByteRange, flags: number): Error | undefined {
    const turn = this.#turn;
    if (!turn) return undefined;
    const site = this.#sites.push({ turn, flags }) - 1;
    let race: { past: PastAccess; offset: number } | undefined;
    forEachRow(range, (offset) => {
      const found = this.#access(site, 0, region, offset, range.width);
      race ??= found;
    });
    if (!race) return undefined;
    const { past, offset } = race;
    const message = describeRace(`at byte ${offset} of ${region.label} (${region.size} bytes)`, { turn, flags }, past);
    const party = partyOf(past);
    if (!party || !past.instruction) return new UsageError(message);
    const { op, executable } = past.instruction;
    const memory = { space: "global", address: addressOf(region.id, offset), allocation: region.label } as const;
    const report = { kind: "race", message, kernel: executable.linked.entry.name, ...party, memory } as const;
    return new EmulatorFault([{ report, span: op.statement.span }]);
  }

  /** Notes an access, and gives the first earlier one that it races with. */
  #access(
    site: number,
    thread: number,
    region: Region,
    start: number,
    size: number,
  ): { past: PastAccess; offset: number } | undefined {
    const { turn, flags } = this.#sites[site];
    const shadows = this.#shadows.get(region) ?? new Map<Chain, Shadow>();
    const own = shadows.get(turn.chain) ?? new Shadow(CELL);
    this.#shadows.set(region, shadows.set(turn.chain, own));
    const kept = recordOf(flags);
    if (kept !== undefined) {
      own.forEachCell(region, start, size, (records, cell) => {
        records[cell + kept] = site + 1;
        records[cell + kept + 1] = thread;
      });
    }
    let race: { past: PastAccess; offset: number } | undefined;
    for (const [chain, shadow] of shadows) {
      if (race || turn.followsAll(chain)) continue;
      const rivals = rivalsOf(flags);
      shadow.forEachCell(region, start, size, (records, cell, offset) => {
        for (const rival of rivals) {
          const other = records[cell + rival] > 0 ? this.#sites[records[cell + rival] - 1] : undefined;
          if (race || !other || turn.follows(other.turn)) continue;
          race = { past: { ...other, thread: records[cell + rival + 1] }, offset };
        }
      });
    }
    return race;
  }
}
