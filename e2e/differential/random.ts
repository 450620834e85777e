/** A seeded stream of choices. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  word(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const once = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  }

  below(limit: number): number {
    return this.word() % limit;
  }

  chance(probability: number): boolean {
    return this.word() < probability * 2 ** 32;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** One of the words of a text. */
  oneOf(words: string): string {
    return this.pick(words.split(" "));
  }

  /** Runs one of the actions, as often as its weight says. A weight of `false` rules it out. */
  choose<T>(...actions: readonly (readonly [weight: number | false, run: () => T])[]): T {
    return this.pick(actions.flatMap(([weight, run]) => Array<() => T>(weight || 0).fill(run)))();
  }
}
