/**
 * Runs a loop symbolically, from any state and along every path, while all other threads stand still. A loop that then
 * ends is obstruction-free, as a retry around a compare-and-swap is: other threads can only delay it, never free it.
 */

import { Builder } from "../ir/builder.ts";
import { closure } from "../ir/cfg.ts";
import type { DominatorTree } from "../ir/dominators.ts";
import { Graph } from "../ir/graph.ts";
import { type Block, isAccess, isPure, type MemoryAccess, numberOf, type Op, type Value } from "../ir/ir.ts";
import { haveSameData } from "../ir/sharing.ts";
import type { Loop } from "./loops.ts";
import { isRead, isWrite, mayAlias, type Rivals } from "./rivals.ts";
import type { Slice } from "./steering.ts";

/**
 * - `ends`: within a few iterations.
 * - `walks`: it goes on only after reading what no thread can change any more, as a hash table's probe does.
 * - `waits`: neither could be shown.
 */
export type SoloOutcome = "ends" | "walks" | "waits";

export interface SoloInput {
  readonly loop: Loop;
  readonly slice: Slice;
  readonly innerLoops: readonly Loop[];
  readonly postDominators: DominatorTree;
  readonly rivals: Rivals;
}

const MAX_ITERATIONS = 4;
const MAX_STEPS = 20_000;

export function runSolo(input: SoloInput): SoloOutcome {
  let outcome: SoloOutcome = "ends";
  // Each path is run from the start. It repeats the choices of the one before, up to the last that is still untried.
  const choices: boolean[] = [];
  for (let steps = 0; steps < MAX_STEPS; ) {
    const path = new Path(input, choices);
    const result = path.run();
    if (result === "waits") break;
    if (result === "walks") outcome = result;
    steps += path.steps;
    choices.length = choices.lastIndexOf(true) + 1;
    if (choices.length === 0) return outcome;
    choices[choices.length - 1] = false;
  }
  return "waits";
}

/** Builds folded terms, of which equal ones are the same object. */
class Terms extends Builder {
  readonly #known = new Map<string, Value[]>();

  unknown({ type }: Value): Value {
    return this.graph.create("phi", type, [], undefined);
  }

  protected override append(value: Value): Value {
    const key = `${value.op} ${value.args.map(({ id }) => id)}`;
    const alike = this.#known.get(key) ?? [];
    const equal = alike.find((other) => haveSameData(other, value));
    if (!equal) this.#known.set(key, [...alike, value]);
    return equal ?? value;
  }
}

const strictOpposites: Partial<Record<Op, Op>> = { ule: "ult", sle: "slt" };
const strictOrderings: ReadonlySet<Op> = new Set<Op>(["ult", "slt", "flt"]);
const bitsOf = (term: Value): Value => (term.op === "asFloat" || term.op === "asBits" ? term.args[0] : term);

/** Any block by which `from` leads to `to`. Past a branch that is not in the slice, all give its phis the same. */
function lastStep(from: Block, to: Block): Block {
  if (to.phis.length === 0 || from.successors.includes(to)) return from;
  const between = closure([from], ({ successors }) => successors.filter((block) => block !== to));
  return to.predecessors.find((block) => between.has(block)) ?? from;
}

class Path {
  steps = 1;
  readonly #terms = new Terms(new Graph());
  readonly #values = new Map<Value, Value>();
  readonly #facts = new Map<Value, boolean>();
  #cells: { readonly access: MemoryAccess; readonly address: Value; readonly content: Value }[] = [];
  #choicesMade = 0;
  /** It has seen something that another thread could change. */
  #isExposed = false;

  constructor(
    private readonly input: SoloInput,
    private readonly choices: boolean[],
  ) {}

  run(): SoloOutcome {
    const { loop, slice, innerLoops, postDominators } = this.input;
    let [source, block]: [Block | undefined, Block] = [undefined, loop.header];
    for (let iterations = 0; loop.blocks.has(block); this.steps++) {
      const inner = innerLoops.find(({ header }) => header === block);
      if (block === loop.header && source) {
        if (!this.#isExposed) return "walks";
        if (++iterations === MAX_ITERATIONS) return "waits";
      }
      // One pass from an unknown state stands for all the iterations of an inner loop.
      if (inner && source && inner.blocks.has(source)) return "ends";
      if (inner) this.#summarise(inner);
      const edge = inner || !source ? -1 : block.predecessors.indexOf(source);
      const entering = block.phis.map((phi) => (edge < 0 ? this.#terms.unknown(phi) : this.#termOf(phi.args[edge])));
      for (const [index, phi] of block.phis.entries()) this.#values.set(phi, entering[index]);
      for (const value of block.values) if (slice.values.has(value)) this.#values.set(value, this.#execute(value));
      const next: Block = slice.branches.has(block) ? this.#branch(block) : (postDominators.parent(block) as Block);
      source = lastStep(block, next);
      block = next;
    }
    return "ends";
  }

  #summarise(inner: Loop): void {
    const { slice, rivals } = this.input;
    const values = [...slice.values].filter(({ block }) => inner.blocks.has(block as Block));
    if (values.some(isWrite)) this.#cells = [];
    const kinds = values.filter(isRead).map((read) => rivals.of(read).kind);
    this.#isExposed ||= kinds.includes("open") || kinds.includes("claim");
  }

  /** What was computed before the loop is looked into a little way, to see through casts. */
  #termOf(value: Value, depth = 4): Value {
    const b = this.#terms;
    if (value.op === "const") return b.graph.constant(value.type, value.data);
    if (value.op === "word" && value.data.kind === "zero") return b.u32(0);
    if (!this.#values.has(value)) {
      const args = depth > 0 && isPure(value.op) ? value.args.map((arg) => this.#termOf(arg, depth - 1)) : [];
      this.#values.set(value, args.length > 0 ? b.emit(value.op, value.type, args, value.data) : b.unknown(value));
    }
    return this.#values.get(value) as Value;
  }

  #execute(value: Value): Value {
    this.steps++;
    const args = value.args.map((arg) => this.#termOf(arg));
    if (isAccess(value)) return this.#access(value, args);
    return isPure(value.op) ? this.#terms.emit(value.op, value.type, args, value.data) : this.#terms.unknown(value);
  }

  #access(access: MemoryAccess, [address, operand, replacement]: Value[]): Value {
    const b = this.#terms;
    const write = (content: Value): void => {
      this.#cells = [...this.#cells.filter((cell) => !mayAlias(cell.access, access)), { access, address, content }];
    };
    const { bytes } = access.data;
    if (access.op === "store") {
      write(b.extend(operand, 8 * bytes, false));
      return operand;
    }
    let old = this.#cells.find((cell) => cell.address === address && cell.access.data.bytes === bytes)?.content;
    if (!old) {
      old = b.unknown(access);
      this.#cells.push({ access, address, content: old });
    }
    const rivalry = this.input.rivals.of(access);
    const isVacant = rivalry.kind === "claim" && this.#holds(b.eq(old, this.#termOf(rivalry.vacant)));
    this.#isExposed ||= isVacant || rivalry.kind === "open";
    if (access.op === "load") return old;
    const { kind } = access.data;
    if (kind === "compareExchange" && !this.#holds(b.eq(old, operand))) return old;
    const replacesWord = bytes >= 4 && (kind === "exchange" || kind === "compareExchange");
    write(replacesWord ? (replacement ?? operand) : b.unknown(access));
    return kind === "compareExchange" ? operand : old;
  }

  #branch({ condition, cases, successors }: Block): Block {
    const term = this.#termOf(condition as Value);
    if (!cases) return successors[this.#holds(term) ? 0 : 1];
    const taken = cases.findIndex((numbers) => numbers.some((number) => this.#holds(this.#terms.eq(term, number))));
    return successors.at(taken) as Block;
  }

  /** Chooses an answer where the earlier choices imply none. */
  #holds(condition: Value): boolean {
    const b = this.#terms;
    const { op, args } = condition;
    const [x, y] = args;
    const strict = strictOpposites[op];
    if (op === "const") return numberOf(condition) !== 0;
    if (op === "not") return !this.#holds(x);
    if (op === "and") return this.#holds(x) && this.#holds(y);
    if (op === "or") return this.#holds(x) || this.#holds(y);
    if (op === "ne") return !this.#holds(b.eq(x, y));
    if (strict) return !this.#holds(b.binary(strict, y, x, "bool"));
    // A retry that compares floats hangs on a NaN in CUDA too.
    if ((op === "feq" || op === "fle" || op === "flt") && x === y) return op !== "flt";
    if (op === "eq" && y.op !== "const" && x.id > y.id) return this.#holds(b.eq(y, x));
    if (op === "eq" && this.#areOrdered(x, y)) return false;
    if (!this.#facts.has(condition)) {
      this.choices[this.#choicesMade] ??= true;
      this.#facts.set(condition, this.choices[this.#choicesMade++]);
    }
    return this.#facts.get(condition) as boolean;
  }

  #areOrdered(x: Value, y: Value): boolean {
    const compares = (args: readonly Value[]): boolean =>
      [x, y].every((term) => args.map(bitsOf).includes(bitsOf(term)));
    return [...this.#facts].some(([{ op, args }, truth]) => truth && strictOrderings.has(op) && compares(args));
  }
}
