import type { Context, DeviceArray, Module } from "warploom";
import { type ByDetail, cover } from "../../demo.ts";
import type { Corpus } from "./corpus.ts";
import { along, type Floats, HEAD, Network, type Size, TOKEN_WORDS } from "./network.ts";

export const sizes: ByDetail<Size> = [
  { width: 16, layers: 1, context: 16, passages: 4, tests: 1, slices: 1 },
  { width: 32, layers: 2, context: 32, passages: 8, tests: 1, slices: 2 },
  { width: 64, layers: 3, context: 32, passages: 32, tests: 2, slices: 8 },
  { width: 96, layers: 4, context: 64, passages: 24, tests: 2, slices: 8 },
  { width: 128, layers: 4, context: 64, passages: 64, tests: 4, slices: 16 },
];

/** Mean cross-entropies, in bits a character. */
export interface Losses {
  readonly step: number;
  readonly learnt: number;
  /** Left out if the text is too short to keep any of it back. */
  readonly unseen?: number;
}

const WARM_UP_STEPS = 20;
/** By this step the learning rate has halved. */
const HALVING_STEP = 2000;
const MOST_LETTERS = 32;

const meanBits = (losses: Float32Array): number =>
  losses.reduce((sum, loss) => sum + Math.max(loss, 0), 0) / losses.length / Math.LN2;

/** Trains a network on a corpus, and has it write. Each call enqueues work, and none waits. */
export class Trainer {
  readonly network: Network;
  /** The passage whose attention is drawn. */
  readonly letters: readonly string[];
  step = 0;
  readonly #context: Context;
  readonly #module: Module;
  readonly #corpus: Corpus;
  readonly #text: DeviceArray<Int32Array>;
  readonly #moments: Floats;
  readonly #links: Floats;
  readonly #written: DeviceArray<Int32Array>;
  #drawnStep = 0;

  constructor(context: Context, module: Module, size: Size, corpus: Corpus) {
    const network = new Network(context, module, size, corpus.alphabet.length);
    const { symbols, alphabet } = corpus;
    const opening = Array.from({ length: size.context }, (_, index) => symbols[index % symbols.length]);
    this.network = network;
    this.letters = opening.slice(0, MOST_LETTERS).map((symbol) => alphabet[symbol]);
    this.#context = context;
    this.#module = module;
    this.#corpus = corpus;
    this.#text = context.upload(symbols);
    this.#moments = context.allocate(Float32Array, 2 * network.weights.length);
    this.#links = context.allocate(Float32Array, 4 * this.letters.length ** 2);
    this.#written = context.allocate(Int32Array, 1);

    const unscored = Int32Array.from([...opening, ...opening].flatMap((symbol) => [symbol, 0, 0, 0]));
    context.queue.write(network.tokens.subarray(TOKEN_WORDS * network.counts.scored), unscored);
    for (const [seed, { offset, inputs, outputs, spread }] of network.matrices.entries()) {
      const args = [network.weights.subarray(offset), inputs * outputs, spread, seed];
      context.queue.launch(module.kernel("scatter"), along(inputs * outputs), args);
    }
  }

  /** Deals the next batch, and works out its losses and gradients. */
  differentiate(dropout: number): void {
    const { queue } = this.#context;
    const { tokens, counts, size, forward, backward } = this.network;
    const text = [this.#text, this.#corpus.split, this.#text.length];
    const args = [tokens, counts.scored, counts.learning, size.context, ...text, ++this.step, dropout];
    queue.launch(this.#module.kernel("deal"), along(counts.scored), args);
    queue.replay(forward);
    queue.replay(backward);
  }

  learn(dropout: number): void {
    this.differentiate(dropout);
    const { weights, gradients, size } = this.network;
    const { step } = this;
    const rate = ((0.4 / size.width) * Math.min(1, step / WARM_UP_STEPS)) / (1 + step / HALVING_STEP);
    const args = [weights, this.#moments, gradients, weights.length, size.slices, step, rate];
    this.#context.queue.launch(this.#module.kernel("descend"), along(weights.length), args);
  }

  /** Those of the last step. */
  async losses(): Promise<Losses> {
    const { step } = this;
    const { learning } = this.network.counts;
    const losses = await this.network.losses.read();
    const isTested = this.#corpus.split < this.#text.length;
    const unseen = isTested ? meanBits(losses.subarray(learning)) : undefined;
    return { step, learnt: meanBits(losses.subarray(0, learning)), unseen };
  }

  /** The next character of the model's own passage. A step yields only one. */
  async write(temperature: number): Promise<string> {
    const { tokens, logits, counts, size } = this.network;
    const { alphabet } = this.#corpus;
    const passage = tokens.subarray(tokens.length - TOKEN_WORDS * size.context);
    const lastLogits = logits.subarray(logits.length - logits.length / counts.all);
    const args = [this.#written, passage, size.context, lastLogits, alphabet.length, temperature, this.step];
    this.#context.queue.launch(this.#module.kernel("compose"), { grid: 1, block: 1 }, args);
    const [symbol] = await this.#written.read();
    return alphabet[symbol];
  }

  /** Draws the attention among `letters`, or only that of the one at `chosen`. */
  draw(pixels: DeviceArray, width: number, height: number, chosen = -1): void {
    const { queue } = this.#context;
    const { attention, counts, size } = this.network;
    const [letters, heads] = [this.letters.length, size.width / HEAD];
    // How much of the last picture stays: all of it while no step is taken.
    const keep = this.#drawnStep === 0 ? 0 : 0.9 ** (this.step - this.#drawnStep);
    for (const [layer, { projected, logTotals }] of attention.entries()) {
      const passage = [projected.subarray(3 * size.width * counts.scored), logTotals.subarray(heads * counts.scored)];
      const args = [this.#links, ...passage, letters, heads, layer, keep];
      queue.launch(this.#module.kernel("watch"), cover(letters, letters), args);
    }
    this.#drawnStep = this.step;
    // Fewer heads make fewer strong links.
    const exposure = 10 / (heads * size.layers);
    const args = [pixels, width, height, this.#links, letters, chosen, exposure];
    queue.launch(this.#module.kernel("weave"), cover(width, height), args);
  }
}
