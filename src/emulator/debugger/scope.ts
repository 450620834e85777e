/** What the source's names mean at an instruction, whichever thread is there. */
import type { SourceScope, SourceVariable } from "../../ptx/debug-info/debug-info.ts";
import { demangle } from "../../ptx/demangle.ts";
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import { ownSource } from "../machine/faults.ts";
import type { FunctionSymbols } from "./symbols.ts";

/** A call of a function, inlined or not, at one of its instructions. */
export interface Scope {
  readonly symbols: FunctionSymbols;
  readonly pc: number;
  readonly name: string;
  readonly source: SourceLocation | undefined;
  readonly isInlined: boolean;
  /** From the outermost inwards, less those that are hidden or are declared further down. */
  readonly variables: readonly SourceVariable[];
}

function visibleIn(blocks: readonly SourceScope[], source: SourceLocation | undefined): SourceVariable[] {
  const isDeclared = ({ isParameter, file, line }: SourceVariable): boolean =>
    isParameter || !source || file !== source.file || line <= source.line;
  const all = blocks.flatMap(({ variables }) => variables.filter(isDeclared).sort((a, b) => order(a) - order(b)));
  const byName = new Map(all.map((variable) => [variable.name, variable]));
  return all.filter((variable) => variable.name !== "" && byName.get(variable.name) === variable);
}

const order = ({ isParameter, line }: SourceVariable): number => (isParameter ? 0 : line);

/** The calls that an instruction is in, innermost first. The last is its function's own. */
export function scopesAt(symbols: FunctionSymbols, pc: number): Scope[] {
  const { definition } = symbols;
  const statements = definition.body?.statements ?? [];
  const at = Math.min(pc, statements.length - 1);
  const chain = symbols.scopesAt(at);
  const own = ownSource(statements[at]?.source);
  if (chain.length === 0) {
    const name = demangle(definition.name)?.name ?? definition.name;
    return [{ symbols, pc, name, source: own, isInlined: false, variables: [] }];
  }
  const scopes: Scope[] = [];
  let source = statements[at]?.source;
  for (let end = chain.length, start = end - 1; start >= 0; start--) {
    const { name, call } = chain[start];
    if (start > 0 && !call) continue;
    const variables = visibleIn(chain.slice(start, end), source);
    // As in a report, code that was inlined from another file counts as the line that calls it.
    const isForeign = start > 0 && scopes.length === 0 && own !== undefined && source?.file !== own.file;
    if (!isForeign) scopes.push({ symbols, pc, name, source, isInlined: start > 0, variables });
    [source, end] = [call, start];
  }
  return scopes;
}
