/**
 * A thread that writes bytes one after another holds them back until it moves on to another word, by when it has often
 * filled this one. This is for arrays that the kernel never reads.
 */
import { arrayFunction } from "../../ir/array-routines.ts";
import { Builder } from "../../ir/builder.ts";
import { exitOf } from "../../ir/cfg.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, Variable } from "../../ir/ir.ts";
import type { MemoryArray } from "../../ir/regions.ts";
import { promoteVariables } from "../promote-variables.ts";

type Held = Readonly<Record<"at" | "mask" | "bits", Variable>>;

export class HeldWords {
  readonly #held = new Map<MemoryArray, Held>();

  include(array: MemoryArray): void {
    const variable = (name: string): Variable => ({ name: `held_${name}`, type: "u32" });
    this.#held.set(array, { at: variable("at"), mask: variable("mask"), bits: variable("bits") });
  }

  add(b: Builder, array: MemoryArray, at: Value, mask: Value, bits: Value): void {
    const held = this.#held.get(array) as Held;
    const [oldAt, oldMask, oldBits] = [b.get(held.at), b.get(held.mask), b.get(held.bits)];
    const stays = b.eq(at, oldAt);
    b.call(arrayFunction(array, { routine: "store_masked" }), oldAt, b.select(stays, 0, oldMask), oldBits);
    b.set(held.at, at);
    b.set(held.mask, b.or(b.select(stays, oldMask, 0), mask));
    b.set(held.bits, b.or(b.and(b.select(stays, oldBits, 0), b.not(mask)), bits));
  }

  /** Stores what is held for these arrays, or for all. */
  release(b: Builder, arrays: Iterable<MemoryArray> = this.#held.keys()): void {
    for (const array of arrays) {
      const held = this.#held.get(array);
      if (!held) continue;
      b.call(arrayFunction(array, { routine: "store_masked" }), b.get(held.at), b.get(held.mask), b.get(held.bits));
      b.set(held.mask, 0);
      b.set(held.bits, 0);
    }
  }

  /** Stores what is left as each thread ends. */
  finish(graph: Graph): void {
    if (this.#held.size === 0) return;
    for (const last of exitOf(graph).predecessors) this.release(new Builder(graph, last));
    promoteVariables(graph);
  }
}
