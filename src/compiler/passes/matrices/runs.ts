/** Finds the matrix products of a block that can be computed together. */
import type { Builder } from "../../ir/builder.ts";
import { closure } from "../../ir/cfg.ts";
import {
  type FactorType,
  factorTiles,
  isTurned,
  MAX_RUN_SUMS,
  type MatrixProduct,
  type Tile,
} from "../../ir/fragments.ts";
import { hasEffect, isPure, resolve, type Value } from "../../ir/ir.ts";
import { resolveArguments } from "../../ir/rewrite.ts";
import { wordsIn } from "../../ir/types.ts";
import { gathersRows } from "./share-rows.ts";

export interface Factor {
  readonly type: FactorType;
  readonly tiles: readonly Tile[];
  /** One for each tile. */
  readonly registers: readonly Value[];
}

/** Those of the tiles at one place along the lines, in the order of the lines. */
export const registersAt = ({ tiles, registers }: Factor, along: number): Value[] =>
  registers.filter((_, at) => tiles[at][1] === along);

export interface Product {
  readonly value: Value;
  readonly form: MatrixProduct;
  /** The factor whose lines are the result's, and the other. */
  readonly lines: Factor;
  readonly columns: Factor;
  readonly addends: readonly Value[];
}

/** Each product adds to the result of the one before, which nothing else uses. */
export type Chain = Product[];

/** Places operands, and what they are computed from. The later it is called, the shorter they hold registers. */
export type Need = (values: readonly Value[]) => void;

/** Builds a run of chains, and gives the result of each. */
export type RunBuilder = (b: Builder, run: readonly Chain[], need: Need) => Value[];

/** What is loaded from global memory during a run holds its registers until the run is built. */
const MAX_HELD_WORDS = 48;

export function productOf(value: Value): Product | undefined {
  const definition = value.op === "collective" ? value.data.callee.definition : undefined;
  if (definition?.kind !== "matrixProduct") return undefined;
  const form = definition.product;
  const rest = value.args.slice(1);
  const factors = (["a", "b"] as const).map((matrix): Factor => {
    const tiles = factorTiles(form.shape, matrix, form[matrix]);
    return { type: form[matrix], tiles, registers: rest.splice(0, tiles.length) };
  });
  const [lines, columns] = isTurned(form.shape) ? factors.toReversed() : factors;
  return { value, form, lines, columns, addends: rest };
}

/** What `ldmatrix` is made of, and arithmetic. Loads from global memory stay early, as they take long. */
const mayWait = (value: Value): boolean =>
  isPure(value.op) || (value.op === "load" && value.data.space === "shared" && !value.data.order) || gathersRows(value);

const wordIndexOf = (word: Value): number | undefined =>
  word.op === "extract" ? word.data : word.op === "lo" ? 0 : word.op === "hi" ? 1 : undefined;

/** Rebuilds one block. Products wait until a result is needed, and so does whatever may wait with them. */
export class RunScheduler {
  readonly #b: Builder;
  readonly #uses: Uint32Array;
  readonly #build: RunBuilder;
  /** Values that are not yet placed, with their order. */
  readonly #waiting = new Map<Value, number>();
  /** The run's products, and what is computed from them. */
  readonly #afterRun = new Set<Value>();
  #run: Chain[] = [];
  #position = 0;
  #heldWords = 0;

  constructor(b: Builder, uses: Uint32Array, build: RunBuilder) {
    this.#b = b;
    this.#uses = uses;
    this.#build = build;
  }

  addProduct(value: Value): void {
    const product = productOf(value) as Product;
    const { lines, columns, addends } = product;
    const chain = this.#run.find((each) => this.#continues(product, (each.at(-1) as Product).value, each[0]));
    const operands = [...lines.registers, ...columns.registers, ...(chain ? [] : addends)];
    const sums = this.#run.reduce((total, [first]) => total + first.addends.length, addends.length);
    if (operands.some((operand) => this.#afterRun.has(operand)) || (!chain && sums > MAX_RUN_SUMS)) {
      this.#finishRun();
      resolveArguments(value);
      this.#run.push([productOf(value) as Product]);
    } else if (chain) {
      chain.push(product);
      for (const addend of addends) this.#waiting.delete(addend);
    } else {
      this.#run.push([product]);
    }
    this.#afterRun.add(value);
  }

  add(value: Value): void {
    const followsRun = value.args.some((arg) => this.#afterRun.has(arg));
    if (mayWait(value)) {
      this.#waiting.set(value, this.#position++);
      if (followsRun) this.#afterRun.add(value);
      return;
    }
    if (followsRun || hasEffect(value)) this.finish();
    if (this.#run.length > 0) this.#heldWords += wordsIn[value.type];
    if (this.#heldWords > MAX_HELD_WORDS) this.#finishRun();
    this.#need(value.args);
    this.#place(value);
  }

  finish(): void {
    this.#finishRun();
    this.#need([...this.#waiting.keys()]);
  }

  #continues({ addends, form }: Product, previous: Value, first: Product): boolean {
    const isOnlyUse = (word: Value, at: number): boolean =>
      word.args[0] === previous && wordIndexOf(word) === at && this.#uses[word.id] === 1;
    return addends.every(isOnlyUse) && form === first.form && this.#uses[previous.id] === wordsIn[previous.type];
  }

  #finishRun(): void {
    if (this.#run.length === 0) return;
    this.#b.place = this.#run[0][0].value.place;
    const results = this.#build(this.#b, this.#run, (values) => this.#need(values));
    for (const [at, chain] of this.#run.entries()) (chain.at(-1) as Product).value.replacement = results[at];
    this.#run = [];
    this.#heldWords = 0;
    this.#afterRun.clear();
  }

  #need(values: readonly Value[]): void {
    const waitingOf = (list: readonly Value[]): Value[] => list.map(resolve).filter((each) => this.#waiting.has(each));
    const needed = [...closure(waitingOf(values), ({ args }) => waitingOf(args))];
    needed.sort((x, y) => (this.#waiting.get(x) as number) - (this.#waiting.get(y) as number));
    for (const value of needed) {
      this.#waiting.delete(value);
      this.#place(value);
    }
  }

  #place(value: Value): void {
    resolveArguments(value);
    this.#b.adopt(value);
  }
}
