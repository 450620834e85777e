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

/**
 * Finds a kernel by its PTX name or its C++ one. Namespaces, template arguments and parameter types may be left out
 * while only one kernel fits; when several do, the error lists them.
 */
export function findKernel(module: PtxModule, name: string): PtxFunction | undefined {
  const kernels = kernelsIn(module);
  const exact = kernels.find((kernel) => kernel.name === name);
  if (exact) return exact;
  const wanted = canonical(name);
  const candidates = kernels.map((kernel) => {
    const cpp = demangle(kernel.name);
    const spellings = cpp ? [cpp.name, cpp.name + cpp.templateArguments, cppSignature(kernel.name)] : [];
    return { kernel, spellings: spellings.map(canonical) };
  });
  const qualified = candidates.filter(({ spellings }) => spellings.includes(wanted));
  const matches = qualified.length
    ? qualified
    : candidates.filter(({ spellings }) => spellings.some((spelling) => spelling.endsWith(`::${wanted}`)));
  if (matches.length <= 1) return matches[0]?.kernel;
  const choices = matches.map(({ kernel }) => `\n  ${cppSignature(kernel.name)}  (${kernel.name})`);
  throw new WarploomError(
    `${module.file} has ${matches.length} kernels named ${name}; name one of:${choices.join("")}`,
  );
}
