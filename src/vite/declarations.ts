import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { demangle } from "../ptx/demangle.ts";
import { kernelsIn } from "../ptx/kernels.ts";
import { readLayouts } from "../ptx/layouts/comment.ts";
import { isFloat } from "../ptx/types.ts";
import { LayoutTypes } from "./layout-types.ts";

type Parameter = PtxFunction["parameters"][number];

/** A kernel's parameters as the CUDA source spells them, such as `const float* x`, where a glance can find them. */
function parametersInSource(cuda: string, name: string, count: number): string[] | undefined {
  const code = cuda.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, " ");
  const lists = Array.from(code.matchAll(/__global__[^;{]*?(\w+)\s*\(([^()]*)\)\s*\{/g))
    .filter((match) => match[1] === name)
    .map((match) => match[2].split(","));
  return lists.length === 1 && lists[0].length === count ? lists[0] : undefined;
}

function typeOf(parameter: Parameter, spelling = ""): string {
  if (parameter.kind === "variable" && parameter.isArray) return "w.Struct | ArrayBufferView | ArrayBuffer";
  if (isFloat(parameter.type)) return "number | w.TypedScalar";
  if (!parameter.type.endsWith("64"))
    return `number | ${parameter.type.endsWith("8") ? "boolean | " : ""}w.TypedScalar`;
  if (/[*&[]/.test(spelling) || (parameter.kind === "variable" && parameter.isPointer)) {
    return "w.DeviceArray | bigint | null";
  }
  // PTX does not tell a pointer from an integer, nor C++ a texture from one.
  const handles = spelling ? "w.Texture | w.DeviceImage" : "w.DeviceArray | w.Texture | w.DeviceImage | null";
  return `number | bigint | w.TypedScalar | ${handles}`;
}

function argumentsOf(kernel: PtxFunction, cuda: string): string {
  const cpp = demangle(kernel.name);
  const spelled = parametersInSource(cuda, (cpp?.name ?? kernel.name).replace(/.*::/, ""), kernel.parameters.length);
  const elements = kernel.parameters.map((parameter, index) => {
    const label = /[\s*&]([A-Za-z_]\w*)\s*(\[.*\])?$/.exec(spelled?.[index].trim() ?? "")?.[1] ?? `argument${index}`;
    // A name that is not mangled hides its typedefs, any of which may be a pointer.
    const written = spelled?.[index].match(/[*&[]/) ? spelled[index] : undefined;
    return `${label}: ${typeOf(parameter, cpp?.parameters?.[index] ?? written)}`;
  });
  return `[${elements.join(", ")}]`;
}

/** The entry name, and each C++ spelling that means this kernel alone. */
function namesOf(kernel: PtxFunction): string[] {
  const cpp = demangle(kernel.name);
  const spellings = cpp ? [cpp.name, cpp.name.replace(/.*::/, "")] : [];
  return [...new Set([kernel.name, ...spellings.flatMap((name) => [name, name + cpp?.templateArguments])])];
}

/** The `.d.ts` file of an imported module. Without layouts, its CUDA source gives the arguments only their names. */
export function declarationsFor(module: PtxModule, cuda = ""): string {
  const kernels = kernelsIn(module);
  const owners = new Map<string, PtxFunction | undefined>();
  for (const kernel of kernels)
    for (const name of namesOf(kernel)) owners.set(name, owners.has(name) ? undefined : kernel);
  for (const kernel of kernels) owners.set(kernel.name, kernel);
  const layouts = readLayouts([module]);
  const types = layouts && new LayoutTypes(layouts);
  const signatures = [...owners].flatMap(([name, kernel]) =>
    kernel ? `  ${JSON.stringify(name)}: ${types?.argumentsOf(kernel) ?? argumentsOf(kernel, cuda)};` : [],
  );
  const source = types
    ? [
        ...types.interfaces(),
        ...["export type Kernels = {", ...signatures, "};", ""],
        ...["export type Types = {", ...types.moduleTypes(module), "};", ""],
        "declare const source: w.PtxSource<Kernels, Types> & { readonly ptx: string; readonly file: string };",
      ]
    : ["declare const source: w.PtxSource<{", ...signatures, "}> & { readonly ptx: string; readonly file: string };"];
  return [
    "// Written by warploom/vite.",
    'import type * as w from "warploom";',
    "",
    ...source,
    "export default source;",
    "",
  ].join("\n");
}
