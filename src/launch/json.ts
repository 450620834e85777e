import { type Location, parse, type ValueNode } from "@humanwhocodes/momoa";
import { checkIsFile, textOf } from "../ptx/text.ts";
import { LaunchFileError } from "./format.ts";

export type Path = readonly PropertyKey[];

export interface Problem {
  readonly path: Path;
  readonly message: string;
}

const MAX_NESTING = 64;
const MAX_PROBLEMS_SHOWN = 10;
/** Engines hold no string much longer. */
const MAX_LENGTH = 500 * 2 ** 20;
/** Finding a line takes a syntax tree, some hundred times the size of the text. A longer text gets only the path. */
const MAX_LOCATED_LENGTH = 2 ** 21;

/**
 * Deals with the numbers that `JSON.parse` cannot: integers that a double would round, and the bare `NaN` and
 * `Infinity` that Python writes. `quoted` has them as strings. `plain` has zeros, with everything else in its place.
 */
function withAwkwardNumbers(text: string): { plain: string; quoted: string; depth: number } {
  let [plain, quoted, copied, level, depth] = ["", "", 0, 0, 0];
  // Escapes are masked so that a string is one run of characters, however long.
  const tokens = text.replace(/\\./g, "__").matchAll(/"[^"]*"|[[\]{}]|[\w.+-]+/g);
  for (const { 0: token, index } of tokens) {
    if (token === "[" || token === "{") depth = Math.max(depth, ++level);
    else if (token === "]" || token === "}") level--;
    else if (/^(NaN|-?Infinity|-?[1-9]\d{15,})$/.test(token) && !Number.isSafeInteger(Number(token))) {
      plain += text.slice(copied, index) + "0".padEnd(token.length);
      quoted += `${text.slice(copied, index)}"${token}"`;
      copied = index + token.length;
    }
  }
  return { plain: plain + text.slice(copied), quoted: quoted + text.slice(copied), depth };
}

/** A JSON text, with its name for messages. */
export class JsonDocument {
  readonly value: unknown;
  readonly #text: string;
  readonly #name: string;

  constructor(source: string | Uint8Array, name: string) {
    checkIsFile(source, name);
    if (source.length > MAX_LENGTH) {
      throw new LaunchFileError(`${name}: is over the limit of 500 MiB; keep large arrays in .npy files`);
    }
    const { plain, quoted, depth } = withAwkwardNumbers(textOf(source).replace(/^\uFEFF/, ""));
    this.#text = plain;
    this.#name = name;
    if (depth > MAX_NESTING) throw new LaunchFileError(`${name}: is nested more than ${MAX_NESTING} deep`);
    try {
      this.value = JSON.parse(plain);
    } catch (error) {
      throw this.#syntaxError(error as Error);
    }
    if (quoted !== plain) this.value = JSON.parse(quoted);
  }

  /** An error that lists the first few problems, each at its line and column. */
  errorFor(problems: Iterable<Problem>): LaunchFileError | undefined {
    const shown: Problem[] = [];
    for (const problem of problems) if (shown.push(problem) === MAX_PROBLEMS_SHOWN) break;
    if (shown.length === 0) return undefined;
    const root = this.#tree();
    const places = shown.map(({ path }) => root && locate(root, path));
    const lines = shown.map(({ path, message }, index) =>
      [this.#nameAt(places[index]), formatPath(path), message].filter(Boolean).join(": "),
    );
    return new LaunchFileError(lines.join("\n"), places[0]);
  }

  #tree(): ValueNode | undefined {
    return this.#text.length > MAX_LOCATED_LENGTH ? undefined : parse(this.#text).body;
  }

  #nameAt(place: Pick<Location, "line" | "column"> | undefined): string {
    return place ? `${this.#name}:${place.line}:${place.column}` : this.#name;
  }

  /** Engines differ in whether they say where a syntax error is, so a second parser finds it. */
  #syntaxError(fromEngine: Error): LaunchFileError {
    if (this.#text.trim() === "") return new LaunchFileError(`${this.#name}: is empty`);
    try {
      this.#tree();
    } catch (error) {
      const { line, column, offset } = error as Partial<Location>;
      if (line !== undefined && column !== undefined) {
        const cause = syntaxCause(this.#text, offset ?? 0);
        return new LaunchFileError(`${this.#nameAt({ line, column })}: not valid JSON: ${cause}`, { line, column });
      }
    }
    return new LaunchFileError(`${this.#name}: not valid JSON: ${fromEngine.message}`);
  }
}

function syntaxCause(text: string, offset: number): string {
  const [before, found] = [text.slice(0, offset).trimEnd(), text.slice(offset).trimStart()];
  if (found === "") return "it ends too early";
  if (before.endsWith(",") && /^[\]}]/.test(found)) return `remove the comma before ${found[0]}`;
  if (/^[/#]/.test(found)) return "it has no comments";
  if (/^\\/.test(found) || before.endsWith("\\")) return "write a backslash as \\\\, or use / in paths";
  return `did not expect ${JSON.stringify(found.slice(0, 12).split("\n")[0])}`;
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
