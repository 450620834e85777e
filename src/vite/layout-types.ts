/** Writes a module's layouts as TypeScript types. */
import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import {
  elementOf,
  isArrayLayout,
  isPointerLayout,
  isStructLayout,
  isVector,
  type Layout,
  type ModuleLayouts,
  rivalsOf,
  type StructLayout,
  storageOf,
} from "../ptx/layouts/layouts.ts";

/** What the file itself names. */
const OWN_NAMES = ["w", "source", "Kernels", "Types", "ArrayLike", "ArrayBuffer", "ArrayBufferView"];
/** The words of TypeScript that C++ leaves free. */
const KEYWORDS = `any await bigint boolean debugger extends
  finally function implements import in instanceof interface let never null number object package string super symbol
  typeof undefined unknown var with yield`.split(/\s+/);

const quote = (name: string): string => JSON.stringify(name);
const keyOf = (name: string): string => (/^[a-z_$][\w$]*$/i.test(name) ? name : quote(name));

/** Makes an identifier of a C++ name, and adds it to those that are taken. */
function claim(name: string, taken: Set<string>): string {
  let identifier = name
    .replace(/\W+$/, "")
    .replace(/\W+/g, "_")
    .replace(/^(?=\d|$)/, "_");
  while (taken.has(identifier) || /^(Big)?(Float|Int|Uint)\d+Array$/.test(identifier)) identifier += "_";
  taken.add(identifier);
  return identifier;
}

const namedTypes: Partial<Record<Layout & string, string>> = {
  bool: "boolean",
  i64: "number | bigint",
  // A typedef may hide a handle.
  u64: "number | bigint | w.Texture | w.DeviceImage",
  texture: "w.Texture | bigint | null",
  surface: "w.DeviceImage | bigint | null",
};

export class LayoutTypes {
  readonly #layouts: ModuleLayouts;
  readonly #identifiers: ReadonlyMap<StructLayout, string>;

  constructor(layouts: ModuleLayouts) {
    const taken = new Set([...OWN_NAMES, ...KEYWORDS]);
    this.#layouts = layouts;
    this.#identifiers = new Map(layouts.structs.map((layout) => [layout, claim(layout.struct, taken)]));
  }

  /** The members of a union are optional, since only one can be given. */
  interfaces(): string[] {
    return [...this.#identifiers].flatMap(([layout, identifier]) => [
      `export interface ${identifier} extends w.StructValue {`,
      ...layout.fields.map((field) => {
        const mark = rivalsOf(field, layout).length > 0 ? "?" : "";
        return `  ${keyOf(field.name)}${mark}: ${this.#valueOf(field.layout)};`;
      }),
      "}",
      "",
    ]);
  }

  /** Undefined for a kernel that has no layouts. The forms that need none stay, and are checked at the launch. */
  argumentsOf(kernel: PtxFunction): string | undefined {
    const taken = new Set(KEYWORDS);
    const elements = this.#layouts.kernels.get(kernel.name)?.map(({ name, layout }, index) => {
      const label = claim(name || `argument${index}`, taken);
      const parameter = kernel.parameters[index];
      // A list counts as an argument only when it is marked as a struct's value.
      const value = this.#valueOf(layout, " & w.StructValue");
      if (parameter.kind === "variable" && parameter.isArray)
        return `${label}: ${value} | w.Struct | ArrayBufferView | ArrayBuffer`;
      return `${label}: ${value}${typeof layout === "string" ? " | w.TypedScalar" : ""}`;
    });
    return elements && `[${elements.join(", ")}]`;
  }

  /** The members of its `ModuleTypes`. */
  moduleTypes({ variables }: PtxModule): string[] {
    const symbols = new Map<string, string>();
    for (const { name, space, reference } of variables) {
      if (reference || (space !== "global" && space !== "const")) continue;
      const declaration = this.#layouts.symbols.get(name);
      const element = elementOf(declaration?.layout ?? "u8");
      const array = isStructLayout(element)
        ? this.#generic("StructArray", element)
        : `${storageOf(element).name}<ArrayBuffer>`;
      for (const each of [declaration?.name ?? name, name]) if (!symbols.has(each)) symbols.set(each, array);
    }
    const structs = new Map(this.#layouts.structs.map((each) => [each.struct, this.#generic("StructType", each)]));
    return Object.entries({ symbols, structs }).flatMap(([member, types]) => [
      `  ${member}: {`,
      ...Array.from(types, ([name, type]) => `    ${keyOf(name)}: ${type};`),
      "  };",
    ]);
  }

  #generic(type: "StructArray" | "StructType", layout: StructLayout): string {
    return `w.${type}<${this.#valueOf(layout)}, ${quote(layout.struct)}>`;
  }

  #valueOf(layout: Layout, listMark = ""): string {
    if (typeof layout === "string") return namedTypes[layout] ?? "number";
    if (isArrayLayout(layout)) return `ArrayLike<${this.#valueOf(layout.array)}>${listMark}`;
    if (isPointerLayout(layout))
      return layout.pointer.length > 0 ? `w.Pointer<${layout.pointer.map(quote).join(" | ")}>` : "w.Pointer";
    const identifier = this.#identifiers.get(layout) as string;
    if (!isVector(layout)) return identifier;
    const list = `readonly [${layout.fields.map((field) => this.#valueOf(field.layout)).join(", ")}]`;
    return `${identifier} | ${listMark ? `(${list}${listMark})` : list}`;
  }
}
