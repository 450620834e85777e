import { remember } from "./remember.ts";

const KEPT_PLANS = 512;

/** A kernel's plans, each under a list of integers. Every launch looks one up, and a string key would cost it dearly. */
export class PlanCache<Plan> {
  readonly #entries = new Map<number, { key: readonly number[]; plan: Plan }>();

  get(key: readonly number[], make: () => Plan): Plan {
    let hash = 0;
    for (const part of key) hash = Math.imul(hash ^ part, 0x01000193) & 0x3fffffff;
    const entry = remember(this.#entries, hash, KEPT_PLANS, () => ({ key, plan: make() }));
    if (entry.key.length !== key.length || entry.key.some((part, index) => part !== key[index])) {
      entry.plan = make();
      entry.key = key;
    }
    return entry.plan;
  }
}
