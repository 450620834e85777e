/** `DILocation` nodes as `.file` and `.loc` directives. */
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import { isNode, type Metadata, type MetadataNode } from "../ir.ts";

/** Deeper inlining than this loses its outer calls. It also ends a cycle. */
const MAX_CALLERS = 256;

const nodeIn = (node: MetadataNode | undefined, field: string): MetadataNode | undefined => {
  const metadata = node?.fields.get(field);
  return isNode(metadata) ? metadata : undefined;
};

const textOf = (metadata: Metadata): string => (typeof metadata === "string" ? metadata : "");
const numberOf = (metadata: Metadata): number => (typeof metadata === "bigint" ? Number(metadata) : 0);

/** A location, then the calls that it was inlined through. */
function chainOf(location: MetadataNode | undefined): MetadataNode[] {
  const chain: MetadataNode[] = [];
  for (let at = location; at && chain.length < MAX_CALLERS; at = nodeIn(at, "inlinedAt")) chain.push(at);
  return chain;
}

/** Of a `DILocation`, or of a function or variable, which names its file itself. */
function placeOf(node: MetadataNode): SourceLocation {
  const file = (nodeIn(node, "file") ?? nodeIn(nodeIn(node, "scope"), "file"))?.fields.get("filename");
  return { file: textOf(file), line: numberOf(node.fields.get("line")), column: numberOf(node.fields.get("column")) };
}

/** The innermost comes first. Line 0 marks code that the optimiser made from several lines. */
export const placesOf = (location: MetadataNode | undefined): SourceLocation[] =>
  chainOf(location)
    .map(placeOf)
    .filter(({ line }) => line > 0);

function functionNameOf(location: MetadataNode): string {
  let scope = nodeIn(location, "scope");
  for (let depth = 0; scope?.name.startsWith("DILexicalBlock") && depth < MAX_CALLERS; depth++) {
    scope = nodeIn(scope, "scope");
  }
  return textOf(scope?.fields.get("linkageName") ?? scope?.fields.get("name"));
}

const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];

/** As the PTX reader expects a path. It has no escape for a quote or a line end. */
const quoted = (path: string): string =>
  `"${bytesOf(path.replace(/["\r\n]/g, "?"))
    .map((byte) => (byte > 127 ? `\\${byte.toString(8)}` : String.fromCharCode(byte).replace("\\", "\\\\")))
    .join("")}"`;

function numberIn(numbers: Map<string, number>, key: string): number {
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
      const chain = chainOf(location);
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
    return numberIn(this.files, file);
  }

  private position(node: MetadataNode): string {
    const { file, line, column } = placeOf(node);
    return `${this.fileNumber(file)} ${line} ${column}`;
  }

  private directive(node: MetadataNode, caller: MetadataNode | undefined): string {
    const head = `\t.loc ${this.position(node)}`;
    if (!caller) return head;
    const name = numberIn(this.functionNames, functionNameOf(node));
    return `${head}, function_name $name${name}, inlined_at ${this.position(caller)}`;
  }
}
