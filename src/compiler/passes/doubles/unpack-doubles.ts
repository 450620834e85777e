/**
 * Computes doubles in an unpacked form. A double is unpacked once, near where it is defined, stays so through arithmetic,
 * choices and loops, and is packed where its bits are needed.
 */
import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { addPhi } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { F32, F64, Rounding } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { calls, numberOf, resolve, type Value, type ValueOf } from "../../ir/ir.ts";
import { countUses, rewrite, valuesWhere } from "../../ir/rewrite.ts";
import { SharingBuilder } from "../../ir/sharing.ts";
import { type Carriers, findCarriers, isAbs } from "./carriers.ts";
import { asPowerOfTwo, doubleOf, unsigned } from "./constants.ts";
import { computesIn, formFor, limbs, type UnpackedForm, widensLong } from "./forms.ts";

import { findSeriesSteps } from "./series.ts";

const SHIFTER = 1.5 * 2 ** 52;

const narrowsToSingle = (value: Value): boolean =>
  calls(value, intrinsics.f64_narrow) &&
  numberOf(value.args[1]) === Rounding.nearest &&
  numberOf(value.args[3]) === F32.fractionBits;

class Unpacker {
  readonly #graph: Graph;
  readonly #form: UnpackedForm;
  readonly #computed: ReadonlySet<Value>;
  readonly #carriers: Carriers;
  /** The unpacked values that stand in for doubles. */
  readonly #standIns = new Set<Value>();
  /** The unpacked copies of doubles that stay. */
  readonly #copies = new Map<Value, Value>();
  /** The factors of each product that has one use, where a sum may take it in. */
  readonly #factors = new Map<Value, Value[]>();
  /** The whole number in each sum with `SHIFTER`. */
  readonly #wholes = new Map<Value, Value>();
  readonly #seriesSteps: ReadonlySet<Value>;
  readonly #uses: Uint32Array;

  constructor(graph: Graph, form: UnpackedForm, computed: ReadonlySet<Value>) {
    this.#graph = graph;
    this.#form = form;
    this.#computed = computed;
    this.#carriers = findCarriers(form, computed);
    this.#seriesSteps = findSeriesSteps(computed);
    this.#uses = countUses(graph);
  }

  run(): void {
    const graph = this.#graph;
    const phis = graph.blocks.flatMap((block) => block.phis);
    const twins = new Map<Value, Value>();
    for (const phi of phis) {
      if (!phi.block || !this.#carriers.all.has(phi)) continue;
      const twin = addPhi(graph, phi.block, { type: "u32x4", name: phi.name }, []);
      twins.set(phi, twin);
      phi.replacement = this.#adopt(phi, twin);
    }
    for (const block of graph.blocks) block.phis = block.phis.filter((phi) => !phi.replacement);
    rewrite(graph, (b, value) => this.#rewrite(b, value), SharingBuilder);

    const b = new Builder(graph);
    for (const phi of phis) {
      phi.block?.predecessors.forEach((source, at) => {
        b.block = source;
        const input = resolve(phi.args[at]);
        twins.get(phi)?.args.push(this.#unpacked(b, input));
        if (!phi.replacement) phi.args[at] = this.#packed(b, input);
      });
    }
  }

  /** Gives what replaces the original, if anything does. */
  #adopt(original: Value, unpacked: Value): Value | undefined {
    if (this.#carriers.lossy.has(original) || this.#scalesBits(original)) {
      this.#copies.set(original, unpacked);
      return undefined;
    }
    this.#standIns.add(unpacked);
    return unpacked;
  }

  /** Code scales a double by a power of two to get at its bits, so the exact result is kept for what wants those. */
  #scalesBits({ op, data, args }: Value): boolean {
    if (this.#form.isExact || op !== "double" || data.operation !== "mul") return false;
    return args.some(asPowerOfTwo) && !args.some((arg) => this.#standIns.has(arg));
  }

  #rewrite(b: Builder, value: Value): Value | undefined {
    const { routines } = this.#form;
    const [x, y, z] = value.args;
    let replacement: Value | undefined;
    if (value.op === "double" && this.#computed.has(value)) {
      replacement = this.#adopt(value, this.#compute(b, value));
    } else if (!this.#form.isExact && (value.op === "double" || this.#wholes.has(x))) {
      replacement = this.#roundByShifter(b, value);
    } else if (this.#carriers.all.has(value)) {
      replacement = this.#adopt(value, b.select(x, this.#unpacked(b, y), this.#unpacked(b, z)));
    } else if (this.#standIns.has(x)) {
      if (narrowsToSingle(value)) return b.call(routines.toSingle, x);
      // Both forms have a word with the sign on top.
      if (value.op === "shr" && numberOf(y) === 63) return b.zext(b.shr(b.extract(x, this.#form.signWord), 31));
      const signed = this.#withSignChanged(b, value);
      replacement = signed && this.#adopt(value, signed);
    }
    if (!replacement) value.args = value.args.map((arg) => this.#packed(b, arg));
    return replacement;
  }

  /**
   * Every `exp` adds 1.5 * 2^52 to a product, takes the whole number from the low word, and subtracts the constant again.
   * Pairs can give both results without the exact sum.
   */
  #roundByShifter(b: Builder, value: Value): Value | undefined {
    const [x, y, z] = value.args;
    const whole = this.#wholes.get(x);
    if (whole && value.op === "lo") return b.call("pair_low_word", whole);
    if (value.op !== "double" || value.data.rounding !== Rounding.nearest) return undefined;
    const { operation, rounding } = value.data;
    const takesBack = operation === "add" ? doubleOf(y) === -SHIFTER : operation === "sub" && doubleOf(y) === SHIFTER;
    if (whole && takesBack) return this.#adopt(value, whole);
    if (operation !== "fma" || doubleOf(z) !== SHIFTER) return undefined;
    const rounded = b.call("pair_whole", b.call("pair_mul", this.#unpacked(b, x), this.#unpacked(b, y)));
    const sum = b.emit("double", "u64", [b.call("pair_pack", rounded), z], { operation: "add", rounding });
    this.#wholes.set(sum, rounded);
    return sum;
  }

  #withSignChanged(b: Builder, value: Value): Value | undefined {
    const routine = isAbs(value) ? "abs" : unsigned(value) !== value ? "negate" : undefined;
    return routine && b.call(this.#form.routines[routine], this.#unpacked(b, value.args[0]));
  }

  #compute(b: Builder, value: ValueOf<"double">): Value {
    const { routines, isExact } = this.#form;
    const { operation } = value.data;
    const operands = value.args.map((arg) => this.#unpacked(b, arg));
    const one = (): Value => this.#unpacked(b, b.u64(F64.one));
    if (operation === "rcp") return b.call(routines.div, one(), ...operands);
    if (operation === "rsqrt") return b.call(routines.div, one(), b.call(routines.sqrt, ...operands));
    if (this.#seriesSteps.has(value)) return b.call(routines.seriesStep, ...operands);
    if (operation === "mul") {
      const [at, scale] = [...value.args.map(asPowerOfTwo).entries()].find(([, parts]) => parts) ?? [0];
      if (scale) return b.call(routines.scale, operands[1 - at], scale.power, scale.sign);
      const product = b.call(routines.mul, ...operands);
      if (!isExact && this.#uses[value.id] === 1) this.#factors.set(product, operands);
      return product;
    }
    const at = operands.findIndex((operand) => this.#factors.has(operand) && operand.block === b.block);
    if (at < 0 || (operation !== "add" && operation !== "sub")) return b.call(routines[operation], ...operands);
    const [x, y] = this.#factors.get(operands[at]) as Value[];
    const signed = (term: Value, position: number): Value =>
      operation === "sub" && position === 1 ? b.call(routines.negate, term) : term;
    return b.call(routines.fma, signed(x, at), y, signed(operands[1 - at], 1 - at));
  }

  #packed(b: Builder, value: Value): Value {
    return this.#standIns.has(value) ? b.call(this.#form.routines.pack, value) : value;
  }

  #unpacked(b: Builder, value: Value): Value {
    if (this.#standIns.has(value)) return value;
    let copy = this.#copies.get(value);
    if (!copy) {
      // In its own block a double waits for its first use, so that loads are not parted by the branch in `unpack`.
      const home = value.block ?? this.#graph.entry;
      const there = home === b.block ? b : new Builder(this.#graph, home);
      copy = this.#unpack(there, value);
      this.#copies.set(value, copy);
    }
    return copy;
  }

  #unpack(b: Builder, value: Value): Value {
    const { routines } = this.#form;
    if (value.op === "const") return this.#form.constant(b, value);
    if (calls(value, intrinsics.f64_from_f32)) return b.call(routines.fromSingle, ...value.args);
    if (calls(value, intrinsics.f64_from_word)) return b.call(routines.fromWord, ...value.args);
    if (this.#form.isExact && widensLong(value)) return b.call("limbs_from_wide", value.args[0], value.args[1]);
    return this.#withSignChanged(b, value) ?? b.call(routines.unpack, value);
  }
}

/** What fast doubles must compute exactly is then left for the exact form. Leaves dead values behind. */
export const unpackDoubles = definePass(
  { name: "unpack-doubles", needs: ["ssa"] },
  (graph: Graph, compilation: Compilation): void => {
    for (const form of new Set([formFor(compilation), limbs])) {
      const computed = new Set(valuesWhere(graph, (value) => computesIn(form, value)));
      if (computed.size > 0) new Unpacker(graph, form, computed).run();
    }
  },
);
