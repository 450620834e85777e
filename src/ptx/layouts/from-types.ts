/** Turns the types of debug information into layouts, which come out alike from every compiler. */
import { Tag } from "../debug-info/dwarf.ts";
import type { Entry } from "../debug-info/entries.ts";
import type { Member, SourceType, StructType } from "../debug-info/source-types.ts";
import { TypeReader } from "../debug-info/type-reader.ts";
import { isScalarName } from "../scalars.ts";
import { type Declaration, type Field, type Layout, pointerTo, type StructLayout } from "./layouts.ts";

const STRUCT_TAGS: readonly number[] = [Tag.structureType, Tag.classType, Tag.unionType];

/** nvcc gives a struct no namespaces, and no space after a comma. It calls one without a name `__C` and a number. */
const plainName = (name: string): string =>
  name
    .replace(/\w+::|^__C\d+$/g, "")
    .replace(/, */g, ", ")
    .replace(/> (?=>)/g, ">");

function withoutArrays(type: SourceType): SourceType {
  return type.kind === "array" ? withoutArrays(type.element) : type;
}

export class LayoutBuilder {
  /** Each after those that it contains. */
  readonly structs: StructLayout[] = [];
  readonly #types = new TypeReader();
  /** These two know a struct by its members, which its typedefs and qualified forms share. */
  readonly #names = new Map<readonly Member[], string>();
  readonly #layouts = new Map<readonly Member[], StructLayout>();
  readonly #takenNames = new Set<string>();
  /** Filled in once no struct is half built, since a struct may point to itself. */
  readonly #pointers: { readonly target: SourceType; readonly pointer: string[] }[] = [];

  constructor(entries: readonly Entry[]) {
    const structs = entries.filter(({ tag }) => STRUCT_TAGS.includes(tag));
    for (const entry of [...structs, ...entries.filter(({ tag }) => tag === Tag.typedef)]) {
      const type = this.#types.read(entry);
      if (type.kind === "struct" && !this.#names.get(type.members))
        this.#names.set(type.members, plainName(entry.name));
    }
    this.#types.finish();
  }

  /** Of a parameter or a variable. Undefined if its type has no size. */
  declarationOf(entry: Entry, name: string): Declaration | undefined {
    const type = this.#types.read(entry.type);
    if (type.size === 0) return undefined;
    const layout = this.#layoutOf(type, name);
    for (let next = this.#pointers.pop(); next; next = this.#pointers.pop()) {
      const target = withoutArrays(next.target);
      const isKnown = target.size > 0 && target.kind !== "opaque" && (target.kind !== "integer" || target.size <= 8);
      // Compilers differ on an enum's sign.
      const isEnum = target.kind === "integer" && target.enumerators;
      const forms = isEnum ? [true, false].map((isSigned) => ({ ...target, isSigned })) : isKnown ? [target] : [];
      next.pointer.push(...new Set(forms.flatMap((form) => pointerTo(this.#layoutOf(form, name)).pointer)));
    }
    return { name, type: type.name.replace(" __restrict__", ""), layout };
  }

  /** `owner` names a struct that has no name of its own. */
  #layoutOf(type: SourceType, owner: string): Layout {
    switch (type.kind) {
      case "bool":
        return "bool";
      case "float":
        return type.format;
      case "pointer":
      case "reference": {
        const pointer: string[] = [];
        this.#pointers.push({ target: type.target, pointer });
        return { pointer };
      }
      case "array":
        return { array: this.#layoutOf(type.element, owner), length: type.length };
      case "struct":
        return this.#layouts.get(type.members) ?? this.#struct(type, owner);
      default: {
        if (type.name.endsWith("cudaTextureObject_t")) return "texture";
        if (type.name.endsWith("cudaSurfaceObject_t")) return "surface";
        const scalar = type.kind === "integer" && `${type.isSigned ? "i" : "u"}${8 * type.size}`;
        return isScalarName(scalar) ? scalar : { array: "u8", length: type.size };
      }
    }
  }

  #struct(type: StructType, owner: string): StructLayout {
    const wanted = this.#names.get(type.members) || `${owner}_t`;
    let struct = wanted;
    for (let count = 2; this.#takenNames.has(struct); count++) struct = `${wanted}_${count}`;
    this.#takenNames.add(struct);
    const layout = { struct, size: type.size, fields: this.#fieldsOf(type, 0) };
    this.#layouts.set(type.members, layout);
    this.structs.push(layout);
    return layout;
  }

  #fieldsOf({ members }: StructType, start: number): Field[] {
    const groups = members.map(({ name, type, offset, isTransparent, bitField }): Field[] => {
      if (isTransparent && type.kind === "struct") return this.#fieldsOf(type, start + offset);
      if (name === "" || type.size === 0) return [];
      return [{ name, layout: this.#layoutOf(type, name), offset: start + offset, bitField }];
    });
    const names = groups.flat().map(({ name }) => name);
    const isRepeated = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
    // A base's field whose name another has too is reached as in C++, through the base.
    return groups.flatMap((fields, index) => {
      const { name: base, isTransparent } = members[index];
      return fields.map((field) =>
        isTransparent && base && isRepeated(field.name)
          ? { ...field, name: `${plainName(base)}::${field.name}` }
          : field,
      );
    });
  }
}
