import { type Location, parse, type ValueNode } from "@humanwhocodes/momoa";
import { textOf } from "../ptx/parse.ts";
import { LaunchFileError } from "./format.ts";

export type Path = readonly PropertyKey[];

export interface Problem {
  readonly path: Path;
  readonly message: string;
}

const MAX_NESTING = 64;
const MAX_PROBLEMS_SHOWN = 10;

/** A JSON text, with its name for messages. */
export class JsonDocument {
  readonly #text: string;
  readonly #name: string;

  constructor(source: string | Uint8Array, name: string) {
    this.#text = textOf(source).replace(/^\uFEFF/, "");
    this.#name = name;
  }

  /** The value. An integer that a double cannot hold exactly comes back as a string, with all its digits. */
  read(): unknown {
    try {
      JSON.parse(this.#text);
    } catch (error) {
      throw this.#syntaxError(error as Error);
    }
    let depth = 0;
    // Escapes are masked so that a string is one run of characters, however long.
    const masked = this.#text.replace(/\\./g, "__");
    let exact = "";
    let copied = 0;
    for (const { 0: token, index } of masked.matchAll(/"[^"]*"|[[\]{}]|-?\d[\d.eE+-]*/g)) {
      if (token === "[" || token === "{") depth++;
      else if (token === "]" || token === "}") depth--;
      else if (/^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token))) {
        exact += `${this.#text.slice(copied, index)}"${token}"`;
        copied = index + token.length;
      }
      if (depth > MAX_NESTING) throw new LaunchFileError(`${this.#name}: is nested more than ${MAX_NESTING} deep`);
    }
    return JSON.parse(exact + this.#text.slice(copied));
  }

  /** An error that lists the first few problems, each at its line and column. */
  errorFor(problems: Iterable<Problem>): LaunchFileError | undefined {
    const shown: Problem[] = [];
    for (const problem of problems) if (shown.push(problem) === MAX_PROBLEMS_SHOWN) break;
    if (shown.length === 0) return undefined;
    const root = parse(this.#text).body;
    const places = shown.map(({ path }) => locate(root, path));
    const lines = shown.map(({ path, message }, index) =>
      [`${this.#name}:${places[index].line}:${places[index].column}`, formatPath(path), message]
        .filter(Boolean)
        .join(": "),
    );
    return new LaunchFileError(lines.join("\n"), { line: places[0].line, column: places[0].column });
  }

  /** Engines differ in whether they say where a syntax error is, so a second parser finds it. */
  #syntaxError(fromEngine: Error): LaunchFileError {
    if (this.#text.trim() === "") return new LaunchFileError(`${this.#name}: is empty`);
    try {
      parse(this.#text);
    } catch (error) {
      const { line, column, message } = error as Error & Partial<Location>;
      if (line !== undefined && column !== undefined) {
        const cause = message.replace(/\s*\(\d+:\d+\)$/, "");
        return new LaunchFileError(`${this.#name}:${line}:${column}: not valid JSON: ${cause}`, { line, column });
      }
    }
    return new LaunchFileError(`${this.#name}: not valid JSON: ${fromEngine.message}`);
  }
}

function formatPath(path: Path): string {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return steps.join("").replace(/^\./, "");
}

/** Where the last part of the path that exists begins. */
function locate(node: ValueNode, [key, ...rest]: Path): Location {
  const child =
    node.type === "Object"
      ? node.members.findLast(({ name }) => name.type === "String" && name.value === key)
      : node.type === "Array" && typeof key === "number"
        ? node.elements[key]
        : undefined;
  if (!child) return node.loc.start;
  return rest.length === 0 ? child.loc.start : locate(child.value, rest);
}
