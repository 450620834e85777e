import { addressOf } from "../../ptx/addresses.ts";
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import type { Finding, Place, Report, ReportKind, ThreadId } from "../reports.ts";
import { WARP_SIZE } from "./lanes.ts";
import type { Region } from "./memory.ts";
import type { Executable, Op, Warp } from "./state.ts";

/** A finding with its thread. A checker reports one; thrown out of the interpreter, it ends the launch. */
export class ThreadFault {
  readonly finding: Finding;
  readonly warp: Warp;
  readonly lane: number;

  constructor(finding: Finding, warp: Warp, lane: number) {
    this.finding = finding;
    this.warp = warp;
    this.lane = lane;
  }
}

/** The innermost place in the kernel's own file: the line that calls `atomicAdd`, not the one in CUDA's header. */
export function ownSource(source: SourceLocation | undefined): SourceLocation | undefined {
  const chain: SourceLocation[] = [];
  for (let link = source; link; link = link.inlinedAt) chain.push(link);
  return chain.find(({ file, line }) => line > 0 && file === chain.at(-1)?.file);
}

const places = new WeakMap<Op, Place>();

export function placeOf(executable: Executable, op: Op): Place {
  const known = places.get(op);
  if (known) return known;
  const { file, text } = op.owner.origin ?? executable.linked.module;
  const { span, source } = op.statement;
  const place = {
    function: op.owner.name,
    pc: op.pc,
    ptxFile: file,
    ptxLine: span.line,
    text: span.start === span.end ? "ret" : text.slice(span.start, span.end).replace(/\s+/g, " ").replace(/;$/, ""),
    source: ownSource(source),
  };
  places.set(op, place);
  return place;
}

export function threadIdOf({ block, threadIds }: Warp, lane: number): ThreadId {
  return { block: block.id, thread: [threadIds[lane], threadIds[lane + WARP_SIZE], threadIds[lane + 2 * WARP_SIZE]] };
}

export const partyOf = (warp: Warp, lane: number, op: Op): ThreadId & { place: Place } => ({
  ...threadIdOf(warp, lane),
  place: placeOf(warp.grid.executable, op),
});

type Details = Pick<Report, "memory" | "other">;

export function faultAt(
  warp: Warp,
  lane: number,
  op: Op,
  kind: ReportKind,
  message: string,
  details?: Details,
): ThreadFault {
  const kernel = warp.grid.executable.linked.entry.name;
  const report = { kind, message, kernel, ...partyOf(warp, lane, op), ...details };
  return new ThreadFault({ report, span: op.statement.span }, warp, lane);
}

/** Ends the launch at the running instruction. */
export function fault(warp: Warp, lane: number, kind: ReportKind, message: string, details?: Details): never {
  throw faultAt(warp, lane, warp.op, kind, message, details);
}

/** A mangled variable's name ends in the length and the text of the name that the source gave it. */
export function sourceNameOf(name: string): string {
  const endings = name.startsWith("_Z") ? name.matchAll(/(?=([1-9]\d*)(\D.*))/g) : [];
  for (const [, length, rest] of endings)
    if (rest.length >= +length && /^(?:E|_\d+)?$/.test(rest.slice(+length))) return rest.slice(0, +length);
  return name;
}

/** A variable, or a whole region. */
interface Extent {
  readonly name: string;
  readonly start: number;
  readonly size: number;
}

/** The variable that holds `offset` or lies nearest to it, or else the region. */
export function extentAt(warp: Warp, region: Region, offset: number): Extent {
  const offsets = warp.grid.executable.placementIn(region)?.offsets;
  const distance = ({ start, size }: Extent): number => Math.max(start - offset, offset + 1 - start - size, 0);
  let nearest: Extent | undefined;
  for (const [{ name, size }, start] of offsets ?? []) {
    const extent = { name, start, size: size || region.size - start };
    if (!nearest || distance(extent) < distance(nearest)) nearest = extent;
  }
  return nearest
    ? { ...nearest, name: sourceNameOf(nearest.name) }
    : { name: region.label, start: 0, size: region.size };
}

/** Words for an access, and the `memory` of its report. */
export function describeAccess(warp: Warp, region: Region, offset: number): Details & { readonly where: string } {
  const { name, start, size } = extentAt(warp, region, offset);
  const { space, id } = region;
  const address = space === "global" ? addressOf(id, offset) : BigInt(offset);
  return {
    where: `at byte ${offset - start} of ${name} (${size} bytes)`,
    memory: { space, address, allocation: name },
  };
}
