import { opposites } from "../ir/fold.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Block, numberOf, type Value } from "../ir/ir.ts";
import type { Divergence } from "./divergence.ts";

/**
 * Whether a warp operation's mask names exactly the lanes that reach it together, so that none can be elsewhere. CUDA
 * has two idioms for that: `activemask` just before, and a ballot of the condition that leads to it.
 */
export function maskMatchesArrivals(operation: Value, { dominators, postDominators, loops }: Divergence): boolean {
  const [mask] = operation.args;
  if (mask.op !== "collective") return false;
  const [here, origin] = [operation.block as Block, mask.block as Block];
  const alwaysLeadsTo = (first: Block, second: Block): boolean =>
    postDominators.dominates(second, first) && loops.innermost(first) === loops.innermost(second);
  if (mask.data.opportunistic && mask.data.published === 0) return alwaysLeadsTo(origin, here);

  const [predicate, ifTrue, ifFalse] = mask.args[1]?.op === "select" ? mask.args[1].args : [];
  if (mask.data.callee !== intrinsics.warp_ballot || !predicate) return false;
  const voted = numberOf(ifTrue) === 1 && numberOf(ifFalse) === 0;
  if (!voted && !(numberOf(ifTrue) === 0 && numberOf(ifFalse) === 1)) return false;
  for (let side: Block | undefined = here; side && side !== origin; side = dominators.parent(side)) {
    const [fork, ...others] = side.predecessors;
    if (others.length > 0 || !fork?.condition || fork.cases) continue;
    const needsTrue = (fork.successors[0] === side) === voted;
    const agrees = needsTrue ? fork.condition === predicate : areOpposite(fork.condition, predicate);
    if (agrees && alwaysLeadsTo(origin, fork) && alwaysLeadsTo(side, here)) return true;
  }
  return false;
}

function areOpposite(a: Value, b: Value): boolean {
  if (a.op === "not" || b.op === "not") return a.op === "not" ? a.args[0] === b : b.args[0] === a;
  const swapped = a.op !== "eq" && a.op !== "ne";
  return opposites[a.op] === b.op && a.args.every((arg, index) => arg === b.args[swapped ? 1 - index : index]);
}
