/** `DILocation` nodes as `.file` and `.loc` directives. */
import type { MetadataNode } from "../ir.ts";
import { chainOf, placeOf, subprogramOf, textIn } from "./nodes.ts";

function functionNameOf(location: MetadataNode): string {
  const subprogram = subprogramOf(location);
  return textIn(subprogram, "linkageName") || textIn(subprogram, "name");
}

const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];

/** As the PTX reader expects a path. It has no escape for a quote or a line end. */
const quoted = (path: string): string =>
  `"${bytesOf(path.replace(/["\r\n]/g, "?"))
    .map((byte) => (byte > 127 ? `\\${byte.toString(8)}` : String.fromCharCode(byte).replace("\\", "\\\\")))
    .join("")}"`;

function numberFor(numbers: Map<string, number>, key: string): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
  return numbers.get(key) ?? 0;
}

export class LineTable {
  private readonly files = new Map<string, number>();
  private readonly functionNames = new Map<string, number>();

  /** Gives the directives that lead from one instruction's location to the next one's. */
  follow(): (location: MetadataNode | undefined) => string[] {
    let current: MetadataNode[] = [];
    return (location) => {
      if (!location || location === current[0]) return [];
      const chain = chainOf(location, "inlinedAt");
      // `inlined_at` names the latest `.loc` at a position, so each caller is stated before its callee.
      let shared = 0;
      while (shared < chain.length - 1 && chain.at(-1 - shared) === current.at(-1 - shared)) shared++;
      current = chain;
      return chain
        .slice(0, chain.length - shared)
        .map((node, index) => this.directive(node, chain[index + 1]))
        .reverse();
    };
  }

  /** The end of the module. */
  finish(): string[] {
    const files = [...this.files].map(([file, number]) => `.file ${number} ${quoted(file)}`);
    const names = [...this.functionNames].map(([name, number]) => `$name${number}: .b8 ${[...bytesOf(name), 0]}`);
    return names.length > 0 ? [...files, ".section .debug_str", "{", ...names, "}"] : files;
  }

  fileNumber(file: string): number {
    return numberFor(this.files, file);
  }

  private position(node: MetadataNode): string {
    const { file, line, column } = placeOf(node);
    return `${this.fileNumber(file)} ${line} ${column}`;
  }

  private directive(node: MetadataNode, caller: MetadataNode | undefined): string {
    const head = `\t.loc ${this.position(node)}`;
    if (!caller) return head;
    const name = numberFor(this.functionNames, functionNameOf(node));
    return `${head}, function_name $name${name}, inlined_at ${this.position(caller)}`;
  }
}
