import { postorder } from "../ir/cfg.ts";

/** The strongly connected components among `nodes` that hold a cycle, by Kosaraju's two searches. */
export function findCycles<Node extends object>(
  nodes: readonly Node[],
  next: (node: Node) => readonly Node[],
): Node[][] {
  const incoming = new Map<Node, Node[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) for (const target of next(node)) incoming.get(target)?.push(node);
  const inside = (node: Node | null): readonly Node[] =>
    node === null ? nodes : next(node).filter((target) => incoming.has(target));
  const placed = new Set<Node>();
  const cycles: Node[][] = [];
  for (const root of postorder<Node | null>(null, inside).reverse()) {
    if (root === null || placed.has(root)) continue;
    const component: Node[] = [root];
    placed.add(root);
    for (const node of component) {
      for (const source of incoming.get(node) ?? []) {
        if (!placed.has(source)) component.push(source);
        placed.add(source);
      }
    }
    if (component.length > 1 || next(root).includes(root)) cycles.push(component);
  }
  return cycles;
}
