import type { Builder } from "./builder.ts";
import type { Value, Variable } from "./ir.ts";

/** Bytes that are read and written at constant, naturally aligned offsets. Values are typed as for `b.load`. */
export interface Storage {
  load(b: Builder, offset: number, bytes: number): Value;
  store(b: Builder, offset: number, bytes: number, value: Value): void;
}

/** Storage in variables. Eight bytes that may hold a pointer stay in one, so that its provenance survives. */
export class Slots implements Storage {
  readonly #name: string;
  readonly #isWide: (offset: number) => boolean;
  readonly #variables = new Map<number, Variable>();

  /** `isWide` is asked about multiples of 8. */
  constructor(name: string, isWide: (offset: number) => boolean) {
    this.#name = name;
    this.#isWide = isWide;
  }

  get variables(): Iterable<Variable> {
    return this.#variables.values();
  }

  load(b: Builder, offset: number, bytes: number): Value {
    const word = (at: number): Value => b.extract(b.get(this.#slot(at)), (at >> 2) & 1);
    if (bytes < 4) return b.extend(b.shr(word(offset), 8 * (offset & 3)), 8 * bytes, false);
    return b.join(Array.from({ length: bytes / 4 }, (_, index) => word(offset + 4 * index)));
  }

  store(b: Builder, offset: number, bytes: number, value: Value): void {
    if (bytes < 4) {
      const shift = 8 * (offset & 3);
      const mask = (2 ** (8 * bytes) - 1) << shift;
      const others = b.and(this.load(b, offset & ~3, 4), ~mask);
      this.store(b, offset & ~3, 4, b.or(others, b.and(b.shl(value, shift), mask)));
      return;
    }
    for (let index = 0; index < bytes / 4; index++) {
      const at = offset + 4 * index;
      const slot = this.#slot(at);
      const word = b.extract(value, index);
      if (slot.type === "u32") b.set(slot, word);
      else b.set(slot, at & 4 ? b.pack(b.lo(b.get(slot)), word) : b.pack(word, b.hi(b.get(slot))));
    }
  }

  #slot(offset: number): Variable {
    const wide = this.#isWide(offset & ~7);
    const start = offset & (wide ? ~7 : ~3);
    const variable = this.#variables.get(start) ?? { name: `${this.#name}_${start}`, type: wide ? "u64" : "u32" };
    this.#variables.set(start, variable);
    return variable;
  }
}

/** A narrow load takes its bytes from the word that holds them. `address` is a `u32`. */
export function narrowFromWord(b: Builder, word: Value, address: Value, bytes: number): Value {
  return bytes >= 4 ? word : b.extend(b.shr(word, b.shl(address, 3)), 8 * bytes, false);
}
