/** Lanes that add to one cell sum their terms first, and one of them does the atomic. Any width of subgroup will do. */
import type { ArrayOperation, LaneSums } from "../ir/callee.ts";
import type { Parts } from "./routine-parts.ts";

/** Has the signature of the operation's routine, whose first operand, `value`, is the term. */
export function sumLanesFirst(p: Parts, { lanes, ...alone }: ArrayOperation, operands: readonly string[]): string {
  const { total, before, accepts } = lanes as LaneSums;
  const others = operands.slice(1);
  const isAccepted = accepts ? p.apply(accepts, "value") : "true";
  const add = p.call(alone, "at", "share", ...others);
  if (before) {
    return `
      let together = subgroupAll((at == subgroupBroadcastFirst(at)) & ${isAccepted});
      var share = value;
      var leads = true;
      if (together) {
        share = ${p.apply(total, "value")};
        leads = subgroupElect();
      }
      var old = value;
      if (leads) {
        old = ${add};
      }
      if (together) {
        old = select(${p.combine("subgroupBroadcastFirst(old)", p.apply(before, "value"), ...others)}, old, leads);
      }
      return old;`;
  }
  // It takes one cell after another, and stops at the first that only one lane wants. All lanes leave together.
  return `
    var share = value;
    var leads = true;
    var waiting = ${isAccepted};
    loop {
      let joins = waiting & (at == subgroupMin(select(0xffffffffu, at, waiting)));
      if (subgroupAdd(u32(joins)) < 2u) {
        break;
      }
      if (joins) {
        share = ${p.apply(total, "value")};
        leads = subgroupElect();
        waiting = false;
      }
    }
    if (leads) {
      ${add};
    }
    return value;`;
}
