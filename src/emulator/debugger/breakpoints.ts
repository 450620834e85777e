import type { PtxFunction } from "../../ptx/ast.ts";
import { demangle } from "../../ptx/demangle.ts";
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import type { StateSpace } from "../../ptx/types.ts";
import { checkChoice, checkInteger } from "../../runtime/checks.ts";
import { UsageError } from "../../runtime/errors.ts";
import { READ, WRITE } from "../machine/access-flags.ts";
import { ownSource, threadIdOf } from "../machine/faults.ts";
import { lanesWhere } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Op, Warp } from "../machine/state.ts";

/** A PC or a label is the kernel's unless `function` names another, as the PTX or the source does. `file` may be the end of a path. */
export type CodeLocation =
  | { readonly pc: number; readonly function?: string }
  | { readonly label: string; readonly function?: string }
  | { readonly ptxLine: number }
  | { readonly line: number; readonly file?: string };

export type SourceLine = Extract<CodeLocation, { line: number }>;

export interface MemoryLocation {
  readonly space: Extract<StateSpace, "global" | "shared" | "local">;
  readonly address: bigint | number;
  readonly size: number;
  /** The default is `write`. */
  readonly on?: "write" | "read" | "access";
}

/** Which threads stop. A missing field, or a missing `y` or `z`, matches any. */
export interface ThreadFilter {
  /** Its name in the PTX or in the source. */
  readonly kernel?: string;
  /** The `launchNumber` of a stop. */
  readonly launch?: number;
  readonly block?: readonly number[];
  readonly thread?: readonly number[];
}

export interface BreakpointFilter extends ThreadFilter {
  /** A C expression. Only a thread for which it is true stops. */
  readonly condition?: string;
}

export interface Breakpoint {
  readonly id: number;
  readonly at: CodeLocation | MemoryLocation;
  readonly filter: BreakpointFilter;
  /** The source line that it stops at: the one asked for, or the next with code. Undefined until a launch has such a line. */
  readonly line: number | undefined;
}

/** A breakpoint that names no place would never be reached, and nothing would say why. */
export function checkCodeLocation(at: CodeLocation): void {
  if (["pc", "label", "ptxLine", "line"].some((key) => Object(at)[key] !== undefined)) return;
  throw new UsageError(
    "a breakpoint needs a line, a ptxLine, a label or a pc; a function starts at { function, pc: 0 }",
  );
}

const watchedFlags = { read: READ, write: WRITE, access: READ | WRITE };

export function checkMemoryLocation({ space, address, size, on = "write" }: MemoryLocation): void {
  checkChoice("a watchpoint's space", space, ["global", "shared", "local"]);
  checkChoice("what a watchpoint is on", on, Object.keys(watchedFlags));
  if (typeof address !== "bigint") checkInteger("a watchpoint's address", address, 0);
  checkInteger("a watchpoint's size", size, 1);
}

/** The lanes of `mask` that the filter lets through. */
export function lanesMatching(warp: Warp, mask: number, filter: ThreadFilter): number {
  const { kernel, launch, block = [], thread = [] } = filter;
  if (launch !== undefined && launch !== warp.grid.launch.serial) return 0;
  if (kernel !== undefined && !isCalled(warp.grid.executable.linked.entry, kernel)) return 0;
  if (!block.every((index, axis) => index === warp.block.id[axis])) return 0;
  return lanesWhere(mask, (lane) => thread.every((index, axis) => index === threadIdOf(warp, lane).thread[axis]));
}

/** `end` is a path, or the last parts of one. */
export const isInFile = (path: string, end: string | undefined): boolean =>
  !end || `/${path.replaceAll("\\", "/")}`.endsWith(`/${end.replaceAll("\\", "/")}`);

/** By its name in the PTX, or in the source with or without its namespaces. */
export const isCalled = ({ name }: PtxFunction, wanted: string): boolean =>
  name === wanted || `::${demangle(name)?.name ?? ""}`.endsWith(`::${wanted}`);

/** Each inlined copy of a line is a place of its own. */
function isSameCall(a: SourceLocation | undefined, b: SourceLocation | undefined): boolean {
  if (!a || !b) return a === b;
  return a.line === b.line && a.column === b.column && isSameCall(a.inlinedAt, b.inlinedAt);
}

function entersLine({ owner, pc, statement, basicBlock }: Op, { line, file }: SourceLine): boolean {
  const statements = owner.body?.statements ?? [];
  const call = ownSource(statement.source)?.inlinedAt;
  const isOnLine = ({ source }: Op["statement"]): boolean => {
    const own = ownSource(source);
    return own?.line === line && isInFile(own.file, file) && isSameCall(own.inlinedAt, call);
  };
  // Optimised code interleaves lines, so a basic block stops only at its first instruction from the line.
  if (!isOnLine(statement) || statements.slice(basicBlock.first, pc).some(isOnLine)) return false;
  const seen = new Set<Op["basicBlock"]>();
  // An instruction that belongs to no line, as in an arm of `?:`, does not leave the line.
  const followsAnother = ({ first, predecessors }: Op["basicBlock"], end: number): boolean => {
    const previous = statements.slice(first, end).findLast(({ source }) => ownSource(source));
    if (previous) return !isOnLine(previous);
    return (
      first === 0 ||
      predecessors.some((each) => !seen.has(each) && seen.add(each) && followsAnother(each, each.last + 1))
    );
  };
  return followsAnother(basicBlock, pc);
}

export function isAt(location: CodeLocation, op: Op): boolean {
  const { owner, pc, statement } = op;
  const { statements = [], labels = [] } = owner.body ?? {};
  if ("ptxLine" in location) {
    // A line with no instruction stands for the next one in its function.
    const previousLine = pc > 0 ? statements[pc - 1].span.line : owner.span.line - 1;
    return previousLine < location.ptxLine && location.ptxLine <= statement.span.line;
  }
  if ("line" in location) return entersLine(op, location);
  const isThere =
    "pc" in location ? location.pc === pc : labels.some(({ name, target }) => name === location.label && target === pc);
  return isThere && (location.function === undefined ? owner.isKernel : isCalled(owner, location.function));
}

export function isTouched(
  { space, address, size, on = "write" }: MemoryLocation,
  region: Region,
  offset: number,
  bytes: number,
  flags: number,
): boolean {
  if (region.space !== space || !(flags & watchedFlags[on])) return false;
  const start = Number(BigInt.asUintN(32, BigInt(address)));
  return (
    offset < start + size &&
    start < offset + bytes &&
    (space !== "global" || BigInt(address) >> 32n === BigInt(region.id))
  );
}
