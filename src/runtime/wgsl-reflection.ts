/** Finds the compute entry points of hand-written WGSL and the bindings that serve as their parameters. */
import { alignUp } from "../ptx/types.ts";
import { UsageError } from "./errors.ts";
import { withoutComments } from "./wgsl-comments.ts";

export interface WgslBinding {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly space: "uniform" | "storage";
  readonly writable: boolean;
  readonly type: string;
  /** Its place in a launch's parameters. A storage binding has an address there, then the array's size in bytes. */
  readonly offset: number;
  readonly bytes: number;
  /** The least size of a buffer that can be bound to it, or 0 where the type is not understood. */
  readonly minimumBytes: number;
}

export interface WgslEntry {
  readonly name: string;
  /** For each axis a fixed size, the name of the `override` that a launch sets, or nothing for any other expression. */
  readonly workgroupSize: readonly (number | string | undefined)[];
  /** All of the module's, by group and binding. */
  readonly bindings: readonly WgslBinding[];
}

interface Layout {
  readonly size: number;
  readonly alignment: number;
}

const ATTRIBUTES = String.raw`(?:@\w+\s*(?:\((?:[^()]|\([^()]*\))*\)\s*)?)`;

/** Splits at the commas that no bracket encloses. */
function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    if ("<(".includes(character)) depth++;
    if (">)".includes(character)) depth--;
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

function attribute(attributes: string, name: string): string | undefined {
  return new RegExp(String.raw`@${name}\s*\(((?:[^()]|\([^()]*\))*)\)`).exec(attributes)?.[1];
}

class Reflector {
  readonly text: string;

  constructor(wgsl: string) {
    this.text = withoutComments(wgsl);
  }

  declaration(keyword: string, name: string, rest: string): string | undefined {
    if (!/^\w+$/.test(name)) return undefined;
    return new RegExp(String.raw`\b${keyword}\s+${name}\b${rest}`).exec(this.text)?.[1];
  }

  /** The value of a literal, or of a constant that is one. NaN for anything else. */
  integer(expression = ""): number {
    const literal = this.declaration("const", expression.trim(), "[^=;]*=([^;]*);") ?? expression;
    return literal.trim() ? Number(literal.trim().replace(/[iu]$/, "")) : Number.NaN;
  }

  resolve(type: string): string {
    const aliased = this.declaration("alias", type, String.raw`\s*=([^;]*);`);
    return aliased ? this.resolve(aliased.trim()) : type;
  }

  /** A runtime-sized array counts as one element. */
  layout(written: string): Layout {
    const type = this.resolve(written);
    const [, head = type, inner = ""] = /^(\w+)\s*<(.*)>$/s.exec(type) ?? [];
    const [element, count] = splitList(inner);
    if (head === "array") {
      const { size, alignment } = this.layout(element);
      return { size: alignUp(size, alignment) * (count ? this.integer(count) : 1), alignment };
    }
    const members = this.declaration("struct", head, String.raw`\s*\{([^}]*)\}`);
    if (members) return this.structLayout(members);
    const [, columns = 1, rows = 1, suffix] = /^(?:vec|mat(\d)x)(\d)(\w?)$/.exec(head) ?? [];
    const scalar = suffix === "h" || this.resolve(element ?? head) === "f16" ? 2 : 4;
    const alignment = scalar * (rows === "3" ? 4 : Number(rows));
    return { size: columns === 1 ? scalar * Number(rows) : Number(columns) * alignment, alignment };
  }

  structLayout(members: string): Layout {
    let end = 0;
    let alignment = 1;
    for (const member of splitList(members)) {
      const natural = this.layout(member.slice(member.indexOf(":") + 1).trim());
      const aligned = this.integer(attribute(member, "align")) || natural.alignment;
      end = alignUp(end, aligned) + (this.integer(attribute(member, "size")) || natural.size);
      alignment = Math.max(alignment, aligned);
    }
    return { size: alignUp(end, alignment), alignment };
  }
}

function findBindings(reflector: Reflector, file: string): WgslBinding[] {
  const pattern = new RegExp(String.raw`(${ATTRIBUTES}+)var\b\s*(?:<([^>]*)>)?\s*([^\s:]+)\s*:([^;]*);`, "g");
  const found = [...reflector.text.matchAll(pattern)].map(([, attributes, qualifiers = "", name, written]) => {
    const [space, access] = splitList(qualifiers);
    const type = reflector.resolve(written.trim());
    const group = reflector.integer(attribute(attributes, "group"));
    const binding = reflector.integer(attribute(attributes, "binding"));
    const minimumBytes = reflector.layout(type).size || 0;
    if (space !== "uniform" && space !== "storage") {
      throw new UsageError(`${file}: ${name} cannot be a kernel's parameter; only storage and uniform buffers can`);
    }
    if (Number.isNaN(group + binding) || (space === "uniform" && minimumBytes === 0)) {
      throw new UsageError(
        `${file}: cannot work out the binding or the size of ${name}; write its numbers as literals`,
      );
    }
    return { name, group, binding, space, writable: access === "read_write", type, minimumBytes } as const;
  });
  found.sort((a, b) => a.group - b.group || a.binding - b.binding);
  let end = 0;
  return found.map((binding, index) => {
    const before = found[index - 1];
    if (before?.group === binding.group && before.binding === binding.binding) {
      throw new UsageError(
        `${file}: ${before.name} and ${binding.name} share a binding; give each its own, or split the module`,
      );
    }
    const offset = alignUp(end, 8);
    const bytes = binding.space === "storage" ? 12 : binding.minimumBytes;
    end = offset + bytes;
    return { ...binding, offset, bytes };
  });
}

/** Assumes that a WGSL compiler has accepted the text. */
export function reflectWgsl(wgsl: string, file: string): WgslEntry[] {
  const reflector = new Reflector(wgsl);
  const bindings = findBindings(reflector, file);
  const functions = reflector.text.matchAll(new RegExp(String.raw`(${ATTRIBUTES}+)fn\s+([^\s(]+)`, "g"));
  return [...functions]
    .filter(([, attributes]) => /@compute\b/.test(attributes))
    .map(([, attributes, name]) => {
      const [x, y = "1", z = "1"] = splitList(attribute(attributes, "workgroup_size") ?? "");
      const workgroupSize = [x, y, z].map((size) =>
        reflector.declaration("override", size, "()") === "" ? size : reflector.integer(size) || undefined,
      );
      return { name, workgroupSize, bindings };
    });
}
