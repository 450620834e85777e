/**
 * Layouts travel in a comment at the end of the PTX, so they reach the runtime however the text does, and other tools
 * pass over them. The comment holds JSON, in which a struct is written once and afterwards named by its index.
 */
import type { PtxFunction, PtxModule } from "../ast.ts";
import { CompileError } from "../diagnostics.ts";
import { bytesOfValue } from "../layout.ts";
import { isScalarName } from "../scalars.ts";
import {
  type Declaration,
  type Field,
  isStructLayout,
  type Layout,
  type ModuleLayouts,
  type StructLayout,
  sizeOf,
} from "./layouts.ts";

const MARK = "// warploom-layouts ";
const VERSION = 1;

export function layoutsComment({ structs, kernels, symbols }: ModuleLayouts): string {
  const json = JSON.stringify(
    { version: VERSION, structs, kernels: [...kernels], symbols: [...symbols] },
    (key, value: Layout) =>
      (key === "layout" || key === "array") && isStructLayout(value) ? structs.indexOf(value) : value,
  );
  return `${MARK}${json}\n`;
}

/** Whether the declarations have the number and the sizes of the kernel's parameters. */
export const suitsKernel = (declarations: readonly Declaration[], { parameters }: PtxFunction): boolean =>
  declarations.length === parameters.length &&
  declarations.every(({ layout }, index) => sizeOf(layout) === bytesOfValue(parameters[index]));

function need(condition: boolean, what: string): void {
  if (!condition) throw new Error(what);
}

const isCount = (value: number, least: number): boolean => Number.isInteger(value) && value >= least && value < 2 ** 32;

/** What it is given has the types that it should have only once it has passed. */
function parseComment(json: string): ModuleLayouts {
  const written = JSON.parse(json);
  need(written.version === VERSION, `they are of version ${written.version}, and only ${VERSION} is known`);
  const structs: StructLayout[] = [];
  function layoutOf(layout: Layout | number): Layout {
    if (typeof layout === "number" && structs[layout]) return structs[layout];
    if (isScalarName(layout) || layout === "bool" || layout === "texture" || layout === "surface") return layout;
    if (typeof layout === "object" && "pointer" in layout) return { pointer: layout.pointer.map(String) };
    if (typeof layout === "object" && "array" in layout && isCount(layout.length, 1))
      return { array: layoutOf(layout.array), length: layout.length };
    throw new Error("a type is unknown");
  }
  function fieldOf({ name, offset, bitField, ...rest }: Field, size: number): Field {
    const layout = layoutOf(rest.layout);
    const { shift, bits } = bitField ?? { shift: 0, bits: 8 * sizeOf(layout) };
    const isInside = isCount(offset, 0) && isCount(shift, 0) && bits > 0 && offset + (shift + bits) / 8 <= size;
    need(isInside && (!bitField || (isCount(bits, 1) && shift + bits < 72)), `the field ${name} does not fit`);
    return { name: String(name), layout, offset, bitField };
  }
  const declarationOf = ({ name, type, layout }: Declaration): Declaration => ({
    name: String(name),
    type: String(type),
    layout: layoutOf(layout),
  });
  for (const { struct, size, fields } of written.structs as StructLayout[]) {
    need(isCount(size, 1), `${struct} has no size`);
    structs.push({ struct: String(struct), size, fields: fields.map((field) => fieldOf(field, size)) });
  }
  const kernels: [string, Declaration[]][] = written.kernels;
  const symbols: [string, Declaration][] = written.symbols;
  return {
    structs,
    kernels: new Map(kernels.map(([name, parameters]) => [name, parameters.map(declarationOf)])),
    symbols: new Map(symbols.map(([name, symbol]) => [name, declarationOf(symbol)])),
  };
}

function commentsIn({ text, file, functions }: PtxModule): ModuleLayouts[] {
  if (!text.includes(MARK)) return [];
  return Array.from(text.matchAll(new RegExp(`^${MARK}(.*)`, "gm")), ({ 0: comment, 1: json, index }) => {
    try {
      const layouts = parseComment(json);
      for (const [name, declarations] of layouts.kernels) {
        const kernel = functions.get(name);
        need(!kernel || suitsKernel(declarations, kernel), `${name} has other parameters`);
      }
      return layouts;
    } catch (error) {
      const message = `the layouts in this comment cannot be used: ${(error as Error).message}`;
      const line = text.slice(0, index).split(/\r\n?|\n/).length;
      const span = { start: index, end: index + comment.length, line, column: 1 };
      const notes = ["compile the source again, or remove the comment"];
      throw new CompileError([{ code: "layouts", message, file, span, notes }]);
    }
  });
}

/** The layouts of modules that are linked, if any has them. Of two private things with one name, the first keeps it. */
export function readLayouts(modules: readonly PtxModule[]): ModuleLayouts | undefined {
  const all = modules.flatMap(commentsIn);
  if (all.length <= 1) return all[0];
  const lastFirst = [...all].reverse();
  return {
    structs: all.flatMap(({ structs }) => structs),
    kernels: new Map(lastFirst.flatMap(({ kernels }) => [...kernels])),
    symbols: new Map(lastFirst.flatMap(({ symbols }) => [...symbols])),
  };
}
