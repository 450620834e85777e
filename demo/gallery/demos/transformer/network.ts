import type { Context, DeviceArray, Graph, KernelArgument, LaunchShape, Module } from "warploom";
import { cover } from "../../demo.ts";

export type Floats = DeviceArray<Float32Array>;

export interface Size {
  /** The numbers that stand for a token: a multiple of `HEAD`. */
  readonly width: number;
  /** At most 4, as the picture has a colour for each. */
  readonly layers: number;
  /** The characters in a passage. */
  readonly context: number;
  /** The passages that each step learns from. */
  readonly passages: number;
  /** The passages that each step is only tested on. */
  readonly tests: number;
  /** How many equal parts of the batch get a gradient of their own. */
  readonly slices: number;
}

/** Weights that turn `inputs` numbers into `outputs`. */
export interface Matrix {
  readonly name: string;
  /** Its place among all the weights. */
  readonly offset: number;
  readonly inputs: number;
  readonly outputs: number;
  /** Its first weights lie within this of zero. */
  readonly spread: number;
}

/** What a layer's attention works from. */
export interface Attention {
  readonly projected: Floats;
  readonly logTotals: Floats;
}

/** As in the kernels. */
export const HEAD = 16;
export const TOKEN_WORDS = 4;

export const LINE = 64;
export const ROWS = [4, 16] as const;
export const along = (count: number, rows = 1): LaunchShape => ({ grid: [Math.ceil(count / LINE), rows], block: LINE });
const byRows = (count: number): LaunchShape => ({ grid: [1, Math.ceil(count / ROWS[1])], block: ROWS });

type Launch = readonly [kernel: string, shape: LaunchShape, args: readonly KernelArgument[]];

/** A row of numbers for each token, and where the gradient of those goes. */
interface Activations {
  readonly values: Floats;
  readonly gradient: Floats;
  readonly width: number;
  readonly isSquaredRelu?: boolean;
}

/**
 * A transformer's arrays, and its two passes as graphs. A batch holds the passages to learn from, then those to test on,
 * and then two that are not scored: one for the picture, and the one that the model is writing.
 */
export class Network {
  readonly size: Size;
  /** The tokens of a batch that are learnt from, those that are scored, and all. */
  readonly counts: { readonly learning: number; readonly scored: number; readonly all: number };
  readonly matrices: Matrix[] = [];
  readonly attention: Attention[] = [];
  readonly tokens: DeviceArray<Int32Array>;
  readonly weights: Floats;
  /** Those of all the weights, for one slice after another. */
  readonly gradients: Floats;
  readonly losses: Floats;
  readonly logits: Floats;
  readonly forward: Graph;
  readonly backward: Graph;
  readonly #context: Context;
  readonly #forward: Launch[] = [];
  readonly #backward: Launch[] = [];
  /** Layers take turns on the way back, so they share the arrays for their gradients. */
  readonly #scratch = new Map<string, Floats>();
  #norms = 0;

  constructor(context: Context, module: Module, size: Size, alphabet: number) {
    const { width, layers } = size;
    const symbols = 4 * Math.ceil(alphabet / 4);
    const learning = size.passages * size.context;
    const scored = learning + size.tests * size.context;
    this.#context = context;
    this.size = size;
    this.counts = { learning, scored, all: scored + 2 * size.context };
    this.tokens = context.allocate(Int32Array, TOKEN_WORDS * this.counts.all);
    this.weights = context.allocate(Float32Array, width * (2 * symbols + 12 * width * layers));
    this.gradients = context.allocate(Float32Array, this.weights.length * size.slices);
    this.losses = context.allocate(Float32Array, scored);

    let stream = this.#embed(symbols);
    for (let layer = 0; layer < layers; layer++) {
      const mixed = this.#attend(this.#project("query, key and value", this.#norm(stream), 3 * width));
      stream = this.#addTo(stream, "attention", mixed);
      const hidden = this.#project("hidden", this.#norm(stream), 4 * width, true);
      stream = this.#addTo(stream, "perceptron", hidden);
    }
    const logits = this.#project("logits", this.#norm(stream), symbols);
    const judged = [this.losses, logits.gradient, logits.values, this.tokens, scored, learning, symbols / 4];
    this.#step(["judge", byRows(scored), judged]);
    this.logits = logits.values;

    this.forward = context.record((graph) => {
      for (const [kernel, shape, args] of this.#forward) graph.launch(module.kernel(kernel), shape, args);
    });
    this.backward = context.record((graph) => {
      graph.fill(stream.gradient, 0);
      for (const [kernel, shape, args] of this.#backward) graph.launch(module.kernel(kernel), shape, args);
    });
  }

  /** The way back undoes the steps in reverse. */
  #step(forward: Launch, ...backward: Launch[]): void {
    this.#forward.push(forward);
    this.#backward.unshift(...backward);
  }

  #activations(role: string, width: number): Activations {
    const gradient = this.#scratch.get(role) ?? this.#context.allocate(Float32Array, this.counts.learning * width);
    this.#scratch.set(role, gradient);
    return { values: this.#context.allocate(Float32Array, this.counts.all * width), gradient, width };
  }

  #matrix(name: string, inputs: number, outputs: number, spread: number): { weights: Floats; gradient: Floats } {
    const last = this.matrices.at(-1);
    const offset = last ? last.offset + last.inputs * last.outputs : 0;
    this.matrices.push({ name, offset, inputs, outputs, spread });
    return { weights: this.weights.subarray(offset), gradient: this.gradients.subarray(offset) };
  }

  /** A thread for each of so many cells in each slice, and the argument that describes the slices. */
  #sliced(columns: number, rows: number): [LaunchShape, KernelArgument] {
    const { slices } = this.size;
    const { grid, block } = cover(columns, rows);
    const layout = { struct: [{ i32: this.counts.learning / slices }, { i32: this.weights.length / 4 }] };
    return [{ grid: [...(grid as [number, number]), slices], block }, layout];
  }

  #embed(symbols: number): Activations {
    const { width } = this.size;
    const { all } = this.counts;
    const stream = this.#activations("stream", width);
    const table = this.#matrix("embedding", symbols, width, 0.3);
    const [shape, slices] = this.#sliced(width / 4, symbols);
    this.#step(
      ["embed", cover(width / 4, all), [stream.values, table.weights, this.tokens, all, width / 4]],
      ["embedGradient", shape, [table.gradient, stream.gradient, this.tokens, symbols, width / 4, slices]],
    );
    return stream;
  }

  #norm({ values, gradient, width }: Activations): Activations {
    const { learning, all } = this.counts;
    const out = this.#activations("normed", width);
    const rest = [width / 4, this.#norms++];
    this.#step(
      ["norm", byRows(all), [out.values, values, this.tokens, all, ...rest]],
      ["normGradient", byRows(learning), [gradient, out.gradient, values, out.values, this.tokens, learning, ...rest]],
    );
    return out;
  }

  #attend({ values, gradient }: Activations): Activations {
    const { learning, all } = this.counts;
    const { width, context } = this.size;
    const heads = width / HEAD;
    const out = this.#activations("mixed", width);
    const logTotals = this.#context.allocate(Float32Array, all * heads);
    this.attention.push({ projected: values, logTotals });
    const back = [gradient, out.gradient, values, out.values, logTotals, learning, context, heads];
    this.#step(
      ["attend", along(all, heads), [out.values, logTotals, values, all, context, heads]],
      ["attendGradient", along(learning, heads), back],
    );
    return out;
  }

  #project(name: string, input: Activations, width: number, isSquaredRelu = false): Activations {
    const out = { ...this.#activations(name, width), isSquaredRelu };
    this.#multiply(name, input, out, isSquaredRelu ? "SquaredRelu" : "Plain", input);
    return out;
  }

  #addTo(stream: Activations, name: string, input: Activations): Activations {
    const out = this.#activations("stream", stream.width);
    this.#multiply(name, input, out, "Residual", stream);
    return out;
  }

  #multiply(name: string, input: Activations, out: Activations, finish: string, operand: Activations): void {
    const { learning, all } = this.counts;
    const [from, to] = [input.width / 4, out.width / 4];
    // A block adds little to the stream at first.
    const gain = finish === "Residual" ? 0.3 : 1;
    const { weights, gradient } = this.#matrix(name, input.width, out.width, gain / Math.sqrt(input.width));
    const [shape, slices] = this.#sliced(to, from);
    const slope = input.isSquaredRelu ? "SquaredReluSlope" : "Plain";
    const forth = [out.values, input.values, weights, operand.values, all, from, to];
    const back = [input.gradient, out.gradient, weights, input.values, learning, to, from];
    this.#step(
      [`project<false, ${finish}>`, cover(to, all / 4), forth],
      ["projectGradient", shape, [gradient, input.values, out.gradient, from, to, slices]],
      [`project<true, ${slope}>`, cover(from, learning / 4), back],
    );
  }
}
