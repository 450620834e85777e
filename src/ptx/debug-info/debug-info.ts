/** The variables, scopes and types of the source that a module was compiled from, out of the DWARF in its text. */
import type { PtxModule } from "../ast.ts";
import { CompileError, type SourceLocation } from "../diagnostics.ts";
import { Attribute, Tag } from "./dwarf.ts";
import { type Entry, readEntries } from "./entries.ts";
import { Cursor, Malformed, readSections, type Sections } from "./sections.ts";
import type { SourceType } from "./source-types.ts";
import { TypeReader } from "./type-reader.ts";
import { type LabelRange, readLocation, readRanges, type VariableLocation } from "./variable-locations.ts";

export interface SourceVariable {
  readonly name: string;
  readonly type: SourceType;
  readonly isParameter: boolean;
  /** Where it is declared. */
  readonly file: string | undefined;
  readonly line: number;
  readonly location: VariableLocation;
}

/** A function, an inlined call or a block. */
export interface SourceScope {
  /** Empty for a block. */
  readonly name: string;
  /** Of an inlined call, where it is. */
  readonly call?: SourceLocation;
  /** None for a block that covers all of the scope around it. */
  readonly ranges: readonly LabelRange[];
  readonly variables: readonly SourceVariable[];
  readonly children: readonly SourceScope[];
}

export interface DebugInfo {
  /** Where the module that it describes starts in the text. */
  readonly start: number;
  /** By the label at which each starts. */
  readonly functions: ReadonlyMap<string, SourceScope>;
  /** Their names have their namespaces. */
  readonly globals: readonly SourceVariable[];
  readonly types: ReadonlyMap<string, SourceType>;
}

const isVariable = ({ tag }: Entry): boolean => tag === Tag.variable || tag === Tag.formalParameter;
/** Not a table of virtual functions, or another that the compiler made. */
const isUsers = ({ name }: Entry): boolean => name !== "" && !name.startsWith("_Z");
const isScope = ({ tag }: Entry): boolean => tag === Tag.lexicalBlock || tag === Tag.inlinedSubroutine;
const NAMED_TYPES: readonly number[] = [
  Tag.typedef,
  Tag.structureType,
  Tag.classType,
  Tag.unionType,
  Tag.enumerationType,
];

class ModuleReader {
  readonly #sections: Sections;
  readonly #types = new TypeReader();

  constructor(sections: Sections) {
    this.#sections = sections;
  }

  read(): DebugInfo {
    const functions = new Map<string, SourceScope>();
    const types = new Map<string, SourceType>();
    const entries = readEntries(this.#sections);
    for (const entry of entries) {
      if (NAMED_TYPES.includes(entry.tag) && !entry.get(Attribute.declaration)) {
        types.set(entry.name, this.#types.read(entry));
      } else if (entry.tag === Tag.subprogram && entry.attributes.has(Attribute.lowPc)) {
        const scope = this.#scope(entry);
        if (scope.ranges.length > 0) functions.set(scope.ranges[0].from, scope);
      }
    }
    const globals = entries.filter(({ tag }) => tag === Tag.compileUnit).flatMap((unit) => this.#globals(unit, ""));
    this.#types.finish();
    return { start: this.#sections.start, functions, globals, types };
  }

  #globals({ children }: Entry, prefix: string): SourceVariable[] {
    return children.flatMap((child) => {
      if (child.tag === Tag.namespace) return this.#globals(child, child.name ? `${prefix}${child.name}::` : prefix);
      return isVariable(child) && isUsers(child) ? [this.#variable(child, prefix)] : [];
    });
  }

  #variable(entry: Entry, prefix = ""): SourceVariable {
    return {
      name: prefix + entry.name,
      type: this.#types.read(entry.type),
      isParameter: entry.tag === Tag.formalParameter,
      file: this.#sections.files.get(entry.number(Attribute.declFile) ?? 0),
      line: entry.number(Attribute.declLine) ?? 0,
      location: readLocation(entry, this.#sections),
    };
  }

  #ranges({ attributes }: Entry): LabelRange[] {
    const list = attributes.get(Attribute.ranges);
    if (typeof list === "bigint" && list >= 0n)
      return readRanges(new Cursor(this.#sections.byName.get(".debug_ranges"), Number(list)), (range) => range);
    const [from, to] = [Attribute.lowPc, Attribute.highPc].map((attribute) => {
      const value = attributes.get(attribute);
      return typeof value === "object" && "label" in value ? value.label : undefined;
    });
    return from && to ? [{ from, to }] : [];
  }

  #scope(entry: Entry): SourceScope {
    const own = entry.children.filter(isVariable);
    // What an inlined copy has lost must still hide the same name further out.
    const origins = new Set(own.map(({ origin }) => origin));
    const inherited = entry.attributes.has(Attribute.abstractOrigin) ? entry.origin?.children : undefined;
    const lost = inherited?.filter((child) => isVariable(child) && !origins.has(child)) ?? [];
    const call = {
      file: this.#sections.files.get(entry.number(Attribute.callFile) ?? 0) ?? "",
      line: entry.number(Attribute.callLine) ?? 0,
      column: entry.number(Attribute.callColumn) ?? 0,
    };
    return {
      name: entry.name,
      call: entry.tag === Tag.inlinedSubroutine ? call : undefined,
      ranges: this.#ranges(entry),
      variables: [...own, ...lost].map((child) => this.#variable(child)),
      children: entry.children.filter(isScope).map((child) => this.#scope(child)),
    };
  }
}

/** One for each module in the text, in order. Throws a `CompileError` if the DWARF is malformed. */
export function readDebugInfo(source: Pick<PtxModule, "text" | "file">): DebugInfo[] {
  try {
    return readSections(source).map((sections) => new ModuleReader(sections).read());
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const message = `the debug information cannot be read: ${error.message}`;
    const span = { start: 0, end: 0, line: 1, column: 1 };
    throw new CompileError([{ code: "debug-info", message, file: source.file, span, notes: ["compile it again"] }]);
  }
}
