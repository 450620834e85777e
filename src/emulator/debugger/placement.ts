/** What can be said of a breakpoint once the code is known. */
import type { PtxFunction } from "../../ptx/ast.ts";
import { reachFrom } from "../../ptx/reach.ts";
import { UsageError } from "../../runtime/errors.ts";
import { ownSource } from "../machine/faults.ts";
import type { Linked } from "../machine/launch.ts";
import type { Executable } from "../machine/state.ts";
import { type CodeLocation, isAt, isInFile, type SourceLine } from "./breakpoints.ts";
import { ScopeEnvironment } from "./environment.ts";
import { test } from "./evaluate.ts";
import type { ParsedExpression } from "./expression.ts";
import { scopesAt } from "./scope.ts";
import { symbolsOf } from "./symbols.ts";

const sourcesOf = ({ body }: PtxFunction) => body?.statements.flatMap(({ source }) => ownSource(source) ?? []) ?? [];

/**
 * The line itself if it has code, or else the next one that has. All of the module counts, so that a line of another
 * kernel does not move into this one. With no file given, only the kernel's own file is searched.
 */
export function lineWithCode({ module, entry }: Linked, at: SourceLine): SourceLine | undefined {
  const [kernelSource] = sourcesOf(entry);
  const sources = [...module.functions.values()].flatMap(sourcesOf).filter(({ line }) => line >= at.line);
  const candidates = sources.filter(({ file }) => (at.file ? isInFile(file, at.file) : file === kernelSource?.file));
  if (candidates.length === 0) return sources.some(({ line }) => !at.file && line === at.line) ? at : undefined;
  const { line, file } = candidates.reduce((a, b) => (b.line < a.line ? b : a));
  return line === at.line ? at : { line, file: at.file ?? file };
}

/** Throws if the condition makes sense at none of the instructions at which this kernel would test it. */
export function checkCondition(executable: Executable, at: CodeLocation, { root }: ParsedExpression): void {
  const { module, entry } = executable.linked;
  let problem: UsageError | undefined;
  for (const definition of reachFrom(module, entry).functions) {
    for (const op of definition.body ? executable.routineOf(definition).ops : []) {
      if (!isAt(at, op)) continue;
      const environment = new ScopeEnvironment(scopesAt(symbolsOf(module, definition), op.pc)[0]);
      try {
        test(root, environment);
        return;
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        problem ??= error;
      }
    }
  }
  if (problem) throw problem;
}
