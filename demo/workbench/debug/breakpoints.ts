/** The open project's breakpoints. They last from run to run, and follow their lines through edits. */
import { signal } from "@preact/signals";
import { cudaLinesOf } from "../../code/line-links.ts";
import type { Build } from "../build/compile.ts";
import { compilesAlike, isPtx } from "../project/project.ts";
import { project } from "../project/state.ts";

export interface LineBreakpoint {
  readonly file: string;
  readonly line: number;
  readonly condition: string;
  /** The line that it was set on, if that had no code. */
  readonly movedFrom?: number;
  /** No device code is on or after its line. */
  readonly isIdle?: boolean;
}

export const breakpoints = signal<readonly LineBreakpoint[]>([]);

/** Of two on one line, the one with a condition stays. */
function put(all: readonly LineBreakpoint[]): void {
  const plainFirst = all.toSorted((a, b) => a.condition.length - b.condition.length);
  const byLine = new Map(plainFirst.map((each) => [`${each.line} ${each.file}`, each]));
  breakpoints.value = [...byLine.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

export const clearBreakpoints = (): void => put([]);

/** Returns whether there now is one. */
export function toggleBreakpoint(file: string, line: number): boolean {
  const others = breakpoints.peek().filter((each) => each.file !== file || each.line !== line);
  const isNew = others.length === breakpoints.peek().length;
  put(isNew ? [...others, { file, line, condition: "" }] : others);
  return isNew;
}

export function setCondition({ file, line }: LineBreakpoint, condition: string): void {
  put(breakpoints.peek().map((each) => (each.file === file && each.line === line ? { ...each, condition } : each)));
}

export function renameBreakpoints(from: string, to: string): void {
  put(breakpoints.peek().map((each) => (each.file === from ? { ...each, file: to } : each)));
}

/** `moved` gives a line's number after an edit, or nothing if the edit took it away. */
export function followEdit(file: string, moved: (line: number) => number | undefined): void {
  if (!breakpoints.peek().some((each) => each.file === file)) return;
  put(
    breakpoints.peek().flatMap((each) => {
      if (each.file !== file) return [each];
      const line = moved(each.line);
      return line ? [{ file, line, condition: each.condition }] : [];
    }),
  );
}

function linesWithCode({ modules }: Build, file: string): number[] {
  if (!isPtx(file)) return modules.flatMap(({ ptx }) => cudaLinesOf(ptx, file));
  const lines = modules.find((module) => module.file === file)?.ptx.split("\n") ?? [];
  return lines.map((text, index) =>
    /^\s*(?:[\w$]+:\s*)?(?:@|[a-z][\w.:]*(?:\s+[^\s:]|\s*;|\s*$))/.test(text) ? index + 1 : 0,
  );
}

/** Moves each breakpoint on a line with no code to the next line that has some, if the build is of the present code. */
export function moveToCode(build: Build): void {
  if (build.hasFailed || !compilesAlike(build.project, project.peek())) return;
  const settled = breakpoints.peek().map((each) => {
    const next = linesWithCode(build, each.file).reduce(
      (best, line) => (line >= each.line && line < best ? line : best),
      Infinity,
    );
    if (next === Infinity) return each.isIdle ? each : { ...each, isIdle: true };
    return next === each.line && !each.isIdle ? each : { ...each, line: next, movedFrom: each.line, isIdle: false };
  });
  if (settled.some((each, index) => each !== breakpoints.peek()[index])) put(settled);
}
