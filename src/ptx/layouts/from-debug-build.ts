/** Takes the layouts of a module's parameters and variables from a debug build of the same source. */
import type { PtxModule } from "../ast.ts";
import { Attribute, Tag } from "../debug-info/dwarf.ts";
import { type Entry, readEntries } from "../debug-info/entries.ts";
import { readSections } from "../debug-info/sections.ts";
import { readLocation } from "../debug-info/variable-locations.ts";
import { demangle } from "../demangle.ts";
import { kernelsIn } from "../kernels.ts";
import { parsePtx } from "../parse.ts";
import { layoutsComment, suitsKernel } from "./comment.ts";
import { LayoutBuilder } from "./from-types.ts";
import { type Declaration, sizeOf } from "./layouts.ts";

/** In the names of what is private to a file, nvcc puts an id that may differ from one run to the next. */
function withoutFileId(name: string): string {
  const match = /(\d+)(?=_GLOBAL__N_|_INTERNAL_)/.exec(name);
  if (!match) return name;
  return name.slice(0, match.index) + withoutFileId(name.slice(match.index + match[1].length + Number(match[1])));
}

/** With its namespaces, but for those without a name. */
function sourceNameOf(symbol: string): string {
  const name = demangle(symbol)?.name ?? symbol;
  return name.replace(/(?:_GLOBAL__N_\w*|_INTERNAL_\w*|\(anonymous namespace\))::/g, "");
}

/** The kernel that each label lies in. The debug build is not parsed, since it need not be PTX that could run here. */
function kernelsByLabel(ptx: string): Map<string, string> {
  const kernels = new Map<string, string>();
  let kernel: string | undefined;
  for (const [, entry, label] of ptx.matchAll(/\.entry\s+([\w$]+)|\.func\b|^\s*([\w$]+):/gm)) {
    if (!label) kernel = entry;
    else if (kernel) kernels.set(label, kernel);
  }
  return kernels;
}

interface Described {
  readonly entries: readonly Entry[];
  readonly functions: ReadonlyMap<string, Entry>;
  readonly variables: ReadonlyMap<string, Entry>;
}

function describedIn(text: string, file: string): Described {
  const [sections] = readSections({ text, file });
  const entries = readEntries(sections);
  const kernels = kernelsByLabel(text);
  const [functions, variables] = [new Map<string, Entry>(), new Map<string, Entry>()];
  for (const entry of entries) {
    const start = entry.tag === Tag.subprogram && entry.attributes.get(Attribute.lowPc);
    const kernel = typeof start === "object" && "label" in start && kernels.get(start.label);
    if (kernel) functions.set(withoutFileId(kernel), entry);
    const home = entry.tag === Tag.variable && readLocation(entry, sections);
    if (home && home.kind === "memory") variables.set(withoutFileId(home.symbol), entry);
  }
  return { entries, functions, variables };
}

function layoutsOf(module: PtxModule, { entries, functions, variables }: Described) {
  const builder = new LayoutBuilder(entries);
  const kernels = new Map<string, Declaration[]>();
  for (const kernel of kernelsIn(module)) {
    const parameters = (functions.get(withoutFileId(kernel.name))?.children ?? [])
      // clang gathers the parameters of a pack under an entry of their own.
      .flatMap((child) => (child.tag === Tag.formalParameterPack ? child.children : child))
      .filter(({ tag }) => tag === Tag.formalParameter)
      .flatMap((parameter) => builder.declarationOf(parameter, parameter.name) ?? []);
    if (suitsKernel(parameters, kernel)) kernels.set(kernel.name, parameters);
  }
  const symbols = new Map<string, Declaration>();
  for (const { name, space, size } of module.variables) {
    const entry = space === "global" || space === "const" ? variables.get(withoutFileId(name)) : undefined;
    // A function's static variable has no name that could be used outside it.
    const declaration = entry && builder.declarationOf(entry, name.startsWith("_ZZ") ? name : sourceNameOf(name));
    if (declaration && sizeOf(declaration.layout) === size) symbols.set(name, declaration);
  }
  return { structs: builder.structs, kernels, symbols };
}

/** Gives the PTX its comment of layouts. Its code stays as it is, and a kernel that gets none is warned of. */
export function withLayouts<Compiled extends { readonly ptx: string; readonly warnings: string }>(
  compiled: Compiled,
  debugPtx: string,
  file: string,
): Compiled {
  const module = parsePtx(compiled.ptx, `${file}.ptx`);
  const layouts = layoutsOf(module, describedIn(debugPtx, `${file}.ptx`));
  const warnings = kernelsIn(module)
    .filter(({ name }) => !layouts.kernels.has(name))
    .map(
      ({ name }) =>
        `warning: a debug build of ${file} does not describe the parameters of ${sourceNameOf(name)}, ` +
        "so its arguments are not checked; declare its structs with defineStruct\n",
    );
  return {
    ...compiled,
    ptx: `${compiled.ptx}\n${layoutsComment(layouts)}`,
    warnings: compiled.warnings + warnings.join(""),
  };
}
