/** Computes a run of matrix products on the ordinary cores. `ir/fragments.ts` says which lane holds what. */
import type { Emitter } from "../../idioms/emitter.ts";
import type { Builder } from "../../ir/builder.ts";
import { addPhi } from "../../ir/cfg.ts";
import { accumulatorTiles, elementsPerRegister, type FactorType, range } from "../../ir/fragments.ts";
import type { Value } from "../../ir/ir.ts";
import { accumulate, travelsPacked, unpack } from "./elements.ts";
import type { ReadLane, Traffic } from "./lane-traffic.ts";
import { type Chain, type Need, type Product, registersAt } from "./runs.ts";

/** The four lanes of a quad share a line, so a sum takes one step for each. */
const STEPS = 4;
const [INSTRUCTIONS_PER_FETCH, INSTRUCTIONS_PER_TRADE] = [3, 6];

/** The part of a product that its tiles at one place along the lines make. */
interface Slice {
  readonly chain: number;
  readonly product: Product;
  readonly along: number;
}

type Operand = readonly [FactorType, Value];

const operandsOf = ({ product: { lines, columns }, along }: Slice): Operand[] =>
  [lines, columns].flatMap((factor) => registersAt(factor, along).map((register) => [factor.type, register] as const));

/** The slices at each depth of the sums. Those of one depth are likely to share registers. */
function slicesOf(run: readonly Chain[]): Slice[][] {
  return range(Math.max(...run.map((chain) => chain.length))).flatMap((layer) => {
    const depths: Slice[][] = [];
    for (const [chain, { [layer]: product }] of run.entries()) {
      for (const [across, along] of product?.lines.tiles ?? [])
        if (across === 0) depths[along] = [...(depths[along] ?? []), { chain, product, along }];
    }
    return depths;
  });
}

/**
 * A lane's two sums in a tile lie side by side, so it reads one line of one factor and two of the other. Where the
 * other has many more tiles, it pays to stand the pair upright, by trading with the next quad before and after.
 */
function prefersUpright(run: readonly Chain[]): boolean {
  const count = (side: "lines" | "columns"): number =>
    new Set(run.flat().flatMap((product) => product[side].registers)).size;
  const sums = run.reduce((total, [first]) => total + first.addends.length, 0);
  return (count("columns") - count("lines")) * STEPS * INSTRUCTIONS_PER_FETCH > sums * INSTRUCTIONS_PER_TRADE;
}

/** Takes all the steps, and carries words from each to the next. */
function forEachStep(
  b: Builder,
  unrolled: boolean,
  initial: Value[],
  advance: (words: Value[], step: Value) => Value[],
): Value[] {
  if (unrolled) return range(STEPS).reduce((words, step) => advance(words, b.u32(step)), initial);
  const [body, done] = [b.graph.addBlock(), b.graph.addBlock()];
  b.jump(body);
  b.block = body;
  const step = addPhi(b.graph, body, { type: "u32", name: "step" }, [b.u32(0)]);
  const carried = initial.map((word) => addPhi(b.graph, body, { type: "u32", name: "sum" }, [word]));
  const advanced = advance(carried, step);
  for (const [at, phi] of carried.entries()) phi.args.push(advanced[at]);
  step.args.push(b.add(step, 1));
  b.branch(b.ne(step.args[1], STEPS), body, done);
  b.block = done;
  return advanced;
}

export class LaneProducts {
  readonly #emitter: Emitter;
  readonly #traffic: Traffic;
  readonly #lane: Value;
  readonly #run: readonly Chain[];
  readonly #upright: boolean;
  /** The quads that hold the line and the column of a lane's first sum in a tile, and of its second. */
  readonly #quads: readonly (readonly [line: Value, column: Value])[];
  readonly #unpacked = new Map<string, Value[]>();

  constructor(emitter: Emitter, traffic: Traffic, lane: Value, run: readonly Chain[]) {
    const { b } = emitter;
    this.#emitter = emitter;
    this.#traffic = traffic;
    this.#lane = lane;
    this.#run = run;
    this.#upright = prefersUpright(run);
    const line = b.and(lane, 28);
    const column = b.or(b.shl(b.and(lane, 3), 3), this.#upright ? b.and(lane, 4) : 0);
    this.#quads = [[line, column], this.#upright ? [b.xor(line, 4), column] : [line, b.or(column, 4)]];
  }

  /** Gives the result of each chain. */
  build(need: Need, unrolled: boolean): Value[] {
    const { b } = this.#emitter;
    const addends = this.#run.map(([first]) => first.addends);
    need(addends.flat());
    const sums = regroup(this.#stand(addends.flat()), addends);
    for (const batch of this.#batches()) {
      const operands = batch.flatMap(operandsOf);
      need(operands.map(([, register]) => register));
      const words = new Set(operands.flatMap((operand) => this.#travellers(operand)));
      const chains = [...new Set(batch.map(({ chain }) => chain))];
      const before = chains.map((chain) => sums[chain]);
      const adopt = (flat: Value[]): void => {
        for (const [at, group] of regroup(flat, before).entries()) sums[chains[at]] = group;
      };
      this.#traffic.offer(b, [...words], (read) =>
        forEachStep(b, unrolled, before.flat(), (carried, step) => {
          adopt(carried);
          this.#addStep(batch, sums, step, read);
          return chains.flatMap((chain) => sums[chain]);
        }),
      );
    }
    return regroup(this.#lay(sums.flat()), addends).map((words) => b.join(words));
  }

  /** Cuts the run where the lanes would have to offer too many words at once, if possible between two depths. */
  #batches(): Slice[][] {
    const fits = (slices: readonly Slice[]): boolean => {
      const types = new Map(slices.flatMap(operandsOf).map(([type, register]) => [register, type]));
      return [...types.values()].reduce((words, type) => words + this.#travellerCount(type), 0) <= this.#traffic.room;
    };
    const batches: Slice[][] = [];
    for (const piece of slicesOf(this.#run).flatMap((depth) =>
      fits(depth) ? [depth] : depth.map((slice) => [slice]),
    )) {
      const last = batches.at(-1);
      if (last && fits([...last, ...piece])) last.push(...piece);
      else batches.push(piece);
    }
    return batches;
  }

  #travellerCount(type: FactorType): number {
    return travelsPacked(this.#emitter, type) || type === "s8" || type === "u8" ? 1 : elementsPerRegister(type);
  }

  /** The words in which a register goes to other lanes. */
  #travellers([type, register]: Operand): Value[] {
    if (travelsPacked(this.#emitter, type)) return [register];
    const key = `${type} ${register.id}`;
    if (!this.#unpacked.has(key)) this.#unpacked.set(key, unpack(this.#emitter, type, register));
    return this.#unpacked.get(key) as Value[];
  }

  /** Adds to the sums the terms that lane `step` of each quad holds. */
  #addStep(batch: readonly Slice[], sums: Value[][], step: Value, read: ReadLane): void {
    const { b } = this.#emitter;
    const sources = new Map(this.#quads.flat().map((quad) => [quad, b.or(quad, step)]));
    const fetched = new Map<string, Value[]>();
    const fetch = (type: FactorType, register: Value, quad: Value): Value[] => {
      const key = `${type} ${register.id} ${quad.id}`;
      if (!fetched.has(key)) {
        const words = this.#travellers([type, register]).map((word) => read(word, sources.get(quad) as Value));
        fetched.set(key, travelsPacked(this.#emitter, type) ? unpack(this.#emitter, type, words[0]) : words);
      }
      return fetched.get(key) as Value[];
    };
    for (const { chain, product, along } of batch) {
      const { lines, columns, form } = product;
      const [lineRegisters, columnRegisters] = [registersAt(lines, along), registersAt(columns, along)];
      sums[chain] = accumulatorTiles(form.shape).flatMap(([line, column], tile) =>
        this.#quads.map((quads, which) => {
          const x = fetch(lines.type, lineRegisters[line], quads[0]);
          const y = fetch(columns.type, columnRegisters[column], quads[1]);
          return accumulate(b, product, x, y, sums[chain][2 * tile + which]);
        }),
      );
    }
  }

  #stand(sums: Value[]): Value[] {
    return this.#upright ? this.#tradeSeconds(this.#swapInOddQuads(sums)) : sums;
  }

  #lay(sums: Value[]): Value[] {
    return this.#upright ? this.#swapInOddQuads(this.#tradeSeconds(sums)) : sums;
  }

  #swapInOddQuads(pairs: Value[]): Value[] {
    const { b } = this.#emitter;
    const isOdd = b.ne(b.and(this.#lane, 4), 0);
    return pairs.map((own, at) => b.select(isOdd, pairs[at ^ 1], own));
  }

  #tradeSeconds(pairs: Value[]): Value[] {
    const { b } = this.#emitter;
    const partner = b.xor(this.#lane, 4);
    const given = pairs.filter((word, at) => at % 2 === 1 && word.op !== "const");
    const taken = new Map<Value, Value>();
    while (given.length > 0) {
      const words = given.splice(0, this.#traffic.room);
      this.#traffic.offer(b, words, (read) => words.map((word) => taken.set(word, read(word, partner))));
    }
    return pairs.map((word, at) => (at % 2 === 1 ? (taken.get(word) ?? word) : word));
  }
}

/** Cuts a list into groups of the same sizes as `like`. */
function regroup(words: readonly Value[], like: readonly (readonly Value[])[]): Value[][] {
  const rest = [...words];
  return like.map(({ length }) => rest.splice(0, length));
}
