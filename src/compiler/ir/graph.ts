import type { ShaderWord } from "../plan.ts";
import type { Callee } from "./callee.ts";
import { deriveFacts } from "./facts.ts";
import { Block, type Op, type Operations, type Value } from "./ir.ts";
import type { Type } from "./types.ts";

/** A kernel's blocks, and the leaves and functions that they share. */
export class Graph {
  /** In reverse postorder after `orderBlocks`. */
  blocks: Block[] = [];
  valueCount = 0;
  blockCount = 0;
  readonly entry: Block = this.addBlock("entry");
  readonly #leaves = new Map<string | number | bigint, Value>();
  readonly #functions = new Map<string, Callee>();
  readonly #knownWords: ReadonlyMap<number, number> | undefined;

  constructor(knownWords?: ReadonlyMap<number, number>) {
    this.#knownWords = knownWords;
  }

  addBlock(label?: string): Block {
    const block = new Block(this.blockCount++, label);
    this.blocks.push(block);
    return block;
  }

  /** A value that is in no block yet. */
  create<O extends Op>(op: O, type: Type, args: Value[], data: Operations[O]): Value {
    const value = {
      id: this.valueCount++,
      op,
      type,
      args,
      data,
      block: undefined,
      place: undefined,
      name: undefined,
      replacement: undefined,
      min: 0,
      max: 0xffffffff,
      lowZeros: 0,
    } as Value;
    deriveFacts(value);
    return value;
  }

  /** The graph's one copy of a function, so that calls can be compared by identity. */
  declare(callee: Callee): Callee {
    const { kind } = callee.definition;
    if (kind === "builtIn" || kind === "library") return callee;
    if (!this.#functions.has(callee.name)) this.#functions.set(callee.name, callee);
    return this.#functions.get(callee.name) as Callee;
  }

  constant(type: Type, bits: number | bigint): Value {
    if (type === "u64")
      return this.#leaf(BigInt.asUintN(64, BigInt(bits)), "const", type, BigInt.asUintN(64, BigInt(bits)));
    const word = typeof bits === "bigint" ? Number(BigInt.asUintN(32, bits)) : bits >>> 0;
    return this.#leaf(type === "u32" ? word : `${type} ${word}`, "const", type, word);
  }

  word(word: ShaderWord): Value {
    const known = word.kind === "argument" ? this.#knownWords?.get(word.offset) : undefined;
    if (known !== undefined) return this.constant("u32", known);
    const value = this.#leaf(wordKey(word), "word", "u32", word);
    if (word.kind === "gridSize") value.max = word.axis === 0 ? 0x7fffffff : 0xffff;
    return value;
  }

  /** The thread's linear index in a block of `threads`. */
  threadIndex(threads: number): Value {
    const value = this.#leaf("thread", "threadIndex", "u32", undefined);
    value.max = threads - 1;
    return value;
  }

  blockIndex(axis: number, blocks: number): Value {
    const value = this.#leaf(`block ${axis}`, "blockIndex", "u32", axis);
    value.max = blocks - 1;
    return value;
  }

  #leaf<O extends Op>(key: string | number | bigint, op: O, type: Type, data: Operations[O]): Value {
    let leaf = this.#leaves.get(key);
    if (!leaf) {
      leaf = this.create(op, type, [], data);
      this.#leaves.set(key, leaf);
    }
    return leaf;
  }
}

export const wordKey = (word: ShaderWord): string =>
  word.kind === "argument" ? `argument_${word.offset}` : Object.values(word).join("_");
