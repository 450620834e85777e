/** Reads the fields of debug metadata. One that is missing, or of the wrong kind, reads as empty. */
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import { isNode, type MetadataNode } from "../ir.ts";

type MaybeNode = MetadataNode | undefined;

/** Deeper nesting than this loses its outer levels. It also ends a cycle. */
const MAX_LEVELS = 256;

export function nodeIn(node: MaybeNode, field: string): MaybeNode {
  const metadata = node?.fields.get(field);
  return isNode(metadata) ? metadata : undefined;
}

export const nodesIn = (node: MaybeNode, field: string): MetadataNode[] =>
  nodeIn(node, field)?.elements.filter(isNode) ?? [];

export function textIn(node: MaybeNode, field: string): string {
  const metadata = node?.fields.get(field);
  return typeof metadata === "string" ? metadata : "";
}

export function numberIn(node: MaybeNode, field: string): bigint | undefined {
  const metadata = node?.fields.get(field);
  return typeof metadata === "bigint" ? metadata : undefined;
}

export const hasFlag = (node: MetadataNode, flag: string): boolean => textIn(node, "flags").split("|").includes(flag);

/** A node, then all that `field` leads to from it. */
export function chainOf(node: MaybeNode, field: "scope" | "inlinedAt"): MetadataNode[] {
  const chain: MetadataNode[] = [];
  for (let at = node; at && chain.length < MAX_LEVELS; at = nodeIn(at, field)) chain.push(at);
  return chain;
}

export const subprogramOf = (node: MaybeNode): MaybeNode =>
  chainOf(node, "scope").find(({ name }) => name === "DISubprogram");

/** With the namespaces and classes around it. */
export function qualifiedName(node: MetadataNode): string {
  const chain = chainOf(node, "scope");
  const end = chain.findIndex(({ name }, index) => index > 0 && !/^DI(?:Namespace|CompositeType)$/.test(name));
  const names = chain.slice(0, end < 0 ? undefined : end).map((each) => textIn(each, "name"));
  return names[0] && names.filter(Boolean).reverse().join("::");
}

/** Of a `DILocation`, or of a function or variable, which names its file itself. */
export function placeOf(node: MetadataNode): SourceLocation {
  const file = textIn(nodeIn(node, "file") ?? nodeIn(nodeIn(node, "scope"), "file"), "filename");
  const [line, column] = ["line", "column"].map((field) => Number(BigInt.asUintN(31, numberIn(node, field) ?? 0n)));
  return { file: file.replace(/^\.\//, ""), line, column };
}

/** A location and the calls that it was inlined through. Line 0 marks code that was made from several lines. */
export const placesOf = (location: MaybeNode): SourceLocation[] =>
  chainOf(location, "inlinedAt")
    .map(placeOf)
    .filter(({ line }) => line > 0);
