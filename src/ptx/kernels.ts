import type { PtxFunction, PtxModule } from "./ast.ts";
import { cppSignature, demangle } from "./demangle.ts";
import { WarploomError } from "./diagnostics.ts";

/** The kernels that a module defines. */
export const kernelsIn = (module: PtxModule): PtxFunction[] =>
  [...module.functions.values()].filter(({ isKernel, body }) => isKernel && body);

/** Evens out the ways in which people write one name: spaces, `const` first, `unsigned` alone, `16u`. */
const canonical = (name: string): string =>
  name
    .replace(/\s+/g, " ")
    .replace(/([(<,]) ?const ([\w: ]+)/g, "$1$2 const")
    .replace(/\bunsigned int\b/g, "unsigned")
    .replace(/\b(\d+)[ul]+\b/gi, "$1")
    .replace(/^::| /g, "");

interface NameIndex {
  /** By each spelling of their C++ names. */
  readonly qualified: ReadonlyMap<string, ReadonlySet<PtxFunction>>;
  /** By what is left of those without some namespaces. */
  readonly unqualified: ReadonlyMap<string, ReadonlySet<PtxFunction>>;
}

const indexes = new WeakMap<PtxModule, NameIndex>();

function indexNames(module: PtxModule): NameIndex {
  const [qualified, unqualified] = [new Map<string, Set<PtxFunction>>(), new Map<string, Set<PtxFunction>>()];
  for (const kernel of kernelsIn(module)) {
    const enter = (names: Map<string, Set<PtxFunction>>, name: string): void =>
      void names.set(name, (names.get(name) ?? new Set()).add(kernel));
    const cpp = demangle(kernel.name);
    const spellings = cpp ? [cpp.name, cpp.name + cpp.templateArguments, cppSignature(kernel.name)] : [];
    for (const spelling of spellings.map(canonical)) {
      enter(qualified, spelling);
      for (const start of scopeStarts(spelling)) enter(unqualified, spelling.slice(start));
    }
  }
  return { qualified, unqualified };
}

/** Where a name goes on after each `::` that is outside brackets. */
function scopeStarts(spelling: string): number[] {
  const starts: number[] = [];
  let depth = 0;
  for (const { 0: mark, index } of spelling.matchAll(/::|[<>()]/g)) {
    if (mark !== "::") depth += "<(".includes(mark) ? 1 : -1;
    else if (depth === 0) starts.push(index + mark.length);
  }
  return starts;
}

/**
 * Finds a kernel by its PTX name or its C++ one. Namespaces, template arguments and parameter types may be left out
 * while only one kernel fits; when several do, the error lists them.
 */
export function findKernel(module: PtxModule, name: string): PtxFunction | undefined {
  const exact = module.functions.get(name);
  if (exact?.isKernel && exact.body) return exact;
  const index = indexes.get(module) ?? indexNames(module);
  indexes.set(module, index);
  const wanted = canonical(name);
  const matches = [...(index.qualified.get(wanted) ?? index.unqualified.get(wanted) ?? [])];
  if (matches.length <= 1) return matches[0];
  const choices = matches.map((kernel) => `\n  ${cppSignature(kernel.name)}  (${kernel.name})`);
  throw new WarploomError(
    `${module.file} has ${matches.length} kernels named ${name}; name one of:${choices.join("")}`,
  );
}
