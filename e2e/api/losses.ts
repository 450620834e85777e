/** Compares two API reports as trees of brackets, to find what the newer has lost or changed. */

/** A word or a sign, or what a pair of brackets holds. */
type Node = string | { readonly bracket: string; readonly nodes: Node[] };

const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

function parse(text: string): Node[] {
  const stack = [{ bracket: "", nodes: [] as Node[] }];
  for (const [token] of text.matchAll(/"[^"]*"|'[^']*'|`[^`]*`|=>|\.\.\.|[\w$]+|\S/g)) {
    const { bracket, nodes } = stack[stack.length - 1];
    if (token === CLOSERS[bracket]) stack.pop();
    else if (Object.hasOwn(CLOSERS, token)) nodes.push(stack[stack.push({ bracket: token, nodes: [] }) - 1]);
    else nodes.push(token);
  }
  return stack[0].nodes;
}

const print = (nodes: readonly Node[]): string =>
  nodes
    .map((node) => (typeof node === "string" ? node : node.bracket + print(node.nodes) + CLOSERS[node.bracket]))
    .join(" ");

function split(nodes: readonly Node[], separator: string): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node === separator) parts.push([]);
    else parts[parts.length - 1].push(node);
  }
  return parts.filter((part) => part.length > 0);
}

interface Declaration {
  readonly name: string;
  readonly isExported: boolean;
  /** All of it, but for `export` and the body of a class or an interface. */
  readonly head: Node[];
  readonly members: Node[][];
}

function declarationsIn(report: string): Declaration[] {
  const code = report
    .slice(report.indexOf("```ts") + 5, report.lastIndexOf("```"))
    .replace(/^ *\/\/.*\n|^import .*/gm, "");
  return code
    .split(/\n\n+/)
    .filter((text) => text.trim())
    .map((text) => {
      const [, exported, kind, name = text] = /^\s*(export )?(?:abstract )?(?:(\w+) ([\w$]+))?/.exec(text) ?? [];
      const head = parse(text).slice(exported ? 1 : 0);
      const body = kind === "class" || kind === "interface" ? head.pop() : undefined;
      return { name, isExported: !!exported, head, members: typeof body === "object" ? split(body.nodes, ";") : [] };
    });
}

/** What comes before the type of a member or a parameter ends in `?`. */
const isOptional = (item: readonly Node[]): boolean =>
  item[0] === "..." || item.slice(0, item.indexOf(":")).includes("?");

class Comparison {
  constructor(private readonly current: readonly Declaration[]) {}

  /** Whether `now` is `before`, with at most further alternatives, members and optional parameters. */
  keeps(before: readonly Node[], now: readonly Node[]): boolean {
    const alternatives = split(now, "|");
    const withoutEnd = (nodes: Node[]) => nodes.filter((node) => node !== ";");
    return split(before, "|")
      .map(withoutEnd)
      .every((old) =>
        alternatives
          .map(withoutEnd)
          .some((each) => each.length === old.length && old.every((node, at) => this.#keepsNode(node, each[at]))),
      );
  }

  #keepsNode(before: Node, now: Node): boolean {
    if (before === now) return true;
    if (typeof now === "string") {
      // An interface may take the place of one that it extends, or of a literal type, if what it adds is optional.
      const named = this.current.find(({ name, head }) => name === now && head[0] === "interface");
      if (!named?.members.every(isOptional)) return false;
      if (typeof before === "string") return print(named.head) === `interface ${now} extends ${before}`;
      return before.bracket === "{" && this.#keepsMembers(before.nodes, named.members);
    }
    if (typeof before === "string" || before.bracket !== now.bracket) return false;
    if (now.bracket === "{") return this.#keepsMembers(before.nodes, split(now.nodes, ";"));
    // A parameter's name means nothing to its caller.
    const unnamed = (item: Node[]) =>
      now.bracket === "(" && item.includes(":") && item[0] !== "..." ? item.slice(1) : item;
    const [old, items] = [split(before.nodes, ","), split(now.nodes, ",")];
    // A further type argument is only a name. Where its parameter is declared, it needs a default.
    const mayBeAdded = (item: Node[]) =>
      now.bracket === "<" ? item.includes("=") || item.length === 1 : isOptional(item);
    return (
      items.length >= old.length &&
      items.every((item, at) => (at < old.length ? this.keeps(unnamed(old[at]), unnamed(item)) : mayBeAdded(item)))
    );
  }

  #keepsMembers(before: readonly Node[], members: readonly Node[][]): boolean {
    return split(before, ";").every((old) => members.some((member) => this.keeps(old, member)));
  }
}

/** Each declaration or member of the released report that the current one lacks or has changed, and each new demand. */
export function lossesBetween(released: string, current: string): string[] {
  const declarations = declarationsIn(current);
  const comparison = new Comparison(declarations);
  return declarationsIn(released).flatMap(({ name, isExported, head, members }) => {
    const namesakes = declarations.filter((each) => each.name === name && (each.isExported || !isExported));
    // One that was never exported matters only through what mentions it.
    if (!isExported && namesakes.length === 0) return [];
    const now = namesakes.find((each) => comparison.keeps(head, each.head));
    if (!now) return [print(head)];
    const lost = members.filter((old) => !now.members.some((member) => comparison.keeps(old, member)));
    const demands = (name.endsWith("Options") ? now.members : []).filter(
      (member) => !isOptional(member) && !members.some((old) => comparison.keeps(old, member)),
    );
    return [...lost, ...demands].map((member) => `${name}: ${print(member)}`);
  });
}
