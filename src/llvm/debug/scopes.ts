/** The blocks and inlined calls of one function: their variables, and the stretches of PTX that each covers. */
import type { MetadataNode } from "../ir.ts";
import { chainOf, nodeIn } from "./nodes.ts";

/** The variable, or with `isReference` its address, lies at an offset from a PTX variable. */
export interface Home {
  readonly symbol: string;
  readonly offset: bigint;
  readonly isReference?: boolean;
}

export interface Scope {
  /** A `DISubprogram` or a `DILexicalBlock`. */
  readonly node: MetadataNode;
  /** For an inlined function, the `DILocation` of the call. */
  readonly call?: MetadataNode;
  readonly ranges: { readonly from: string; to: string }[];
  /** One that was optimised out has no home, but still hides others of its name. */
  readonly variables: Map<MetadataNode, Home | undefined>;
  /** By the call, or by the block. */
  readonly children: Map<MetadataNode, Scope>;
}

/** The debugger reads no deeper. */
const MAX_DEPTH = 200;

function childOf({ children }: Scope, node: MetadataNode, call?: MetadataNode): Scope {
  const child = children.get(call ?? node) ?? { node, call, ranges: [], variables: new Map(), children: new Map() };
  children.set(call ?? node, child);
  return child;
}

export class FunctionScopes {
  readonly root: Scope;
  private readonly newLabel: () => string;
  private open: readonly Scope[] = [];
  private location: MetadataNode | undefined;

  constructor(subprogram: MetadataNode, newLabel: () => string) {
    this.root = { node: subprogram, ranges: [], variables: new Map(), children: new Map() };
    this.newLabel = newLabel;
  }

  declare(variable: MetadataNode, location: MetadataNode, home: Home | undefined): void {
    this.pathTo(variable, nodeIn(location, "inlinedAt")).at(-1)?.variables.set(variable, home);
  }

  /** The label, if one is needed, before an instruction at `location`. */
  moveTo(location: MetadataNode | undefined): string[] {
    if (!location || location === this.location) return [];
    this.location = location;
    return this.change(
      location === this.root.node ? [this.root] : this.pathTo(location, nodeIn(location, "inlinedAt")),
    );
  }

  /** The label that ends the function. */
  leave(): string[] {
    return this.change([]);
  }

  private change(path: readonly Scope[]): string[] {
    const { open } = this;
    if (path.at(-1) === open.at(-1)) return [];
    const label = this.newLabel();
    open.forEach(({ ranges }, depth) => {
      if (path[depth] !== open[depth]) ranges[ranges.length - 1].to = label;
    });
    path.forEach(({ ranges }, depth) => {
      if (path[depth] !== open[depth]) ranges.push({ from: label, to: label });
    });
    this.open = path;
    return [`${label}:`];
  }

  /** The scopes around a location or a variable, from the function's own inwards. */
  private pathTo(node: MetadataNode, inlinedAt: MetadataNode | undefined): Scope[] {
    const path = [this.root];
    let call: MetadataNode | undefined;
    for (const level of [node, ...chainOf(inlinedAt, "inlinedAt")].reverse()) {
      const scopes = chainOf(nodeIn(level, "scope"), "scope");
      const end = scopes.findIndex(({ name }) => name === "DISubprogram");
      if (end < 0) break;
      if (call) path.push(childOf(path[path.length - 1], scopes[end], call));
      for (const block of scopes.slice(0, end).reverse()) {
        if (block.name === "DILexicalBlock") path.push(childOf(path[path.length - 1], block));
      }
      call = level;
    }
    return path.slice(0, MAX_DEPTH);
  }
}
