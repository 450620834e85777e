/** CUDA's maths functions, for modules that leave them as `__nv_*` externals. */
import type { PtxModule } from "../ptx/ast.ts";
import { linkModules } from "../ptx/link.ts";
import { parsePtx } from "../ptx/parse.ts";

const HEAD = ".version 7.0\n.target sm_80\n.address_size 64\n";

/** The declarations that `names` need, each after those that it uses. The library has one a line. */
export function excerpt(library: string, names: readonly string[]): string {
  const mentionsIn = (line: string): string[] => line.match(/__(?:nv|math)_\w+/g) ?? [];
  const unused = new Map(library.split("\n").map((line) => [mentionsIn(line)[0], line]));
  const take = (name: string): string => {
    const line = unused.get(name);
    if (!line) return "";
    unused.delete(name);
    return `${mentionsIn(line).map(take).join("")}${names.includes(name) ? ".visible " : ""}${line}\n`;
  };
  return HEAD + names.map(take).join("");
}

const missingFrom = (module: PtxModule): string[] =>
  [...module.functions.values()].filter(({ name, body }) => !body && name.startsWith("__nv_")).map(({ name }) => name);

/** Links in the functions that the module lacks, from the text of library.ptx. */
export function linkMathLibrary(module: PtxModule, library: string): PtxModule {
  const names = missingFrom(module);
  return names.length === 0 ? module : linkModules(module, [parsePtx(excerpt(library, names), "mathlib.ptx")]);
}

/** The same, but the library is fetched, and only if it is needed. */
export async function supplyMathLibrary(module: PtxModule): Promise<PtxModule> {
  if (missingFrom(module).length === 0) return module;
  return linkMathLibrary(module, (await import("./library.ptx?raw")).default);
}
