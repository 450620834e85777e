import { isDisjointOr } from "../ir/facts.ts";
import { bigintOf, type Value } from "../ir/ir.ts";

/** A pointer that is stepped again and again is a long sum, but mostly of constants. */
const MAX_TERMS = 8;
const MAX_STEPS = 64;

/** An address as a sum of values and a constant. */
export interface AddressTerms {
  /** Equal for two addresses that differ only in their constants. */
  readonly key: string;
  readonly terms: readonly Value[];
  readonly constant: number;
  /** A power of two, at most 16, that divides the sum of the terms. */
  readonly alignment: number;
}

export function addressTerms(address: Value): AddressTerms {
  const terms: Value[] = [];
  let constant = 0;
  const work = [address];
  for (let term = work.pop(), steps = 0; term; term = work.pop(), steps++) {
    const bits = bigintOf(term);
    const small = bits === undefined ? Infinity : Number(BigInt.asIntN(term.type === "u64" ? 64 : 32, bits));
    const hasRoom = steps < MAX_STEPS && terms.length + work.length < MAX_TERMS;
    if (Math.abs(small) < 2 ** 31) constant += small;
    else if (hasRoom && (term.op === "add" || isDisjointOr(term))) work.push(...term.args);
    else terms.push(term);
  }
  terms.sort((a, b) => a.id - b.id);
  const alignment = 2 ** Math.min(4, ...terms.map(({ lowZeros }) => lowZeros));
  return { key: terms.map(({ id }) => id).join(), terms, constant, alignment };
}
