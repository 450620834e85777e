/** What inlining every call comes to, worked out from the call graph before any of it is done. */
import type { PtxFunction } from "../../ptx/ast.ts";
import type { CompileError } from "../../ptx/diagnostics.ts";
import { callTargets, reachFrom } from "../../ptx/reach.ts";
import { findCycles } from "../analysis/cycles.ts";
import type { Compilation } from "../compilation.ts";
import { postorder } from "../ir/cfg.ts";
import type { Place } from "../plan.ts";
import { wordCount } from "./frame.ts";

/** Statements, values and blocks, counted after inlining. Browsers take minutes over shaders far smaller. */
export const MAX_INLINED_SIZE = 300_000;
/** What a call counts for, besides its arguments and its body. */
export const CALL_SIZE = 12;
/** A word that is passed is read by the caller, and again by the callee. */
const WORD_SIZE = 2;

export function kernelTooLarge(compilation: Compilation, place?: Place): CompileError {
  const { entry } = compilation;
  const size = `${MAX_INLINED_SIZE.toLocaleString("en-US")} operations`;
  const message = entry.body?.statements.some(({ kind }) => kind === "call")
    ? `${entry.name} grows past ${size} once its calls are inlined`
    : `the ${entry.body?.statements.length.toLocaleString("en-US")} instructions of ${entry.name} become more than ${size}, too many for a shader`;
  return compilation.report.error(
    "kernel-too-large",
    place,
    message,
    "split the kernel, unroll less, or use the emulator",
  );
}

const sumOf = <Item>(items: readonly Item[], sizeOf: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + sizeOf(item), 0);

/** Each function's callees, once for every call that may enter them. */
function findCallees(compilation: Compilation): Map<PtxFunction, PtxFunction[]> {
  const callees = new Map<PtxFunction, PtxFunction[]>();
  let calls = 0;
  for (const fn of reachFrom(compilation.module, compilation.entry).functions) {
    const targets = (fn.body?.statements ?? []).flatMap((statement) => {
      const entered = statement.kind === "call" ? callTargets(compilation.module, statement) : [];
      calls += entered.length;
      if (calls * CALL_SIZE > MAX_INLINED_SIZE) throw kernelTooLarge(compilation, statement);
      return entered;
    });
    callees.set(fn, targets);
  }
  return callees;
}

/** Gives each recursive function the functions that it recurses with. Refuses a kernel that is sure to be too large. */
export function planInlining(compilation: Compilation): Map<PtxFunction, readonly PtxFunction[]> {
  const callees = findCallees(compilation);
  const calleesOf = (fn: PtxFunction): PtxFunction[] => callees.get(fn) ?? [];
  const cycles = new Map(
    findCycles([...callees.keys()], calleesOf).flatMap((cycle) => cycle.map((fn) => [fn, cycle] as const)),
  );

  // The functions of a cycle are copied together, so its first stands for them all.
  const leaderOf = (fn: PtxFunction): PtxFunction => cycles.get(fn)?.[0] ?? fn;
  const membersOf = (leader: PtxFunction): PtxFunction[] => cycles.get(leader) ?? [leader];
  const sizes = new Map<PtxFunction, number>();
  const callSize = (fn: PtxFunction): number =>
    CALL_SIZE + WORD_SIZE * sumOf([...fn.parameters, ...fn.results], wordCount) + (sizes.get(leaderOf(fn)) ?? 0);
  const ownSize = (fn: PtxFunction): number => (fn.body?.statements.length ?? 0) + sumOf(calleesOf(fn), callSize);
  for (const leader of postorder(compilation.entry, (fn) => membersOf(fn).flatMap(calleesOf).map(leaderOf))) {
    const size = sumOf(membersOf(leader), ownSize);
    if (size > MAX_INLINED_SIZE) throw kernelTooLarge(compilation);
    sizes.set(leader, size);
  }
  return cycles;
}
