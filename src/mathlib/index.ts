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

/** Links in the functions that the module lacks. The library is fetched only if there are any. */
export async function supplyMathLibrary(module: PtxModule): Promise<PtxModule> {
  const missing = [...module.functions.values()].filter(({ name, body }) => !body && name.startsWith("__nv_"));
  if (missing.length === 0) return module;
  const { default: library } = await import("./library.ptx?raw");
  const names = missing.map(({ name }) => name);
  return linkModules(module, [parsePtx(excerpt(library, names), "mathlib.ptx")]);
}
