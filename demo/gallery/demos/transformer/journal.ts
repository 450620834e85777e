import { signal } from "@preact/signals";
import type { Losses } from "./trainer.ts";

/** What the model wrote from a step on. */
export interface Sample {
  readonly step: number;
  readonly characters: readonly string[];
}

const SAMPLED_STEPS = [1, 100, 300, 1000, 3000, 10_000, 30_000];
const SAMPLE_LENGTH = 96;
/** Dropping the start of the writing moves its line breaks, so it is done seldom. */
const [LONGEST_WRITING, KEPT_WRITING] = [4000, 800];
/** The curve's axis is logarithmic, so its points are this factor apart. */
const POINT_SPACING = 1.03;

/** How a training run has gone so far. */
export class Journal {
  /** Smoothed, and ending at the latest step. */
  readonly curve = signal<readonly Losses[]>([]);
  readonly writing = signal<readonly string[]>([]);
  readonly samples = signal<readonly Sample[]>([]);
  #entries = 0;

  add(losses: Losses, character: string): void {
    this.#entries++;
    this.#extendCurve(losses);
    const writing = this.writing.peek();
    this.writing.value = [...(writing.length < LONGEST_WRITING ? writing : writing.slice(-KEPT_WRITING)), character];
    this.#sample(losses.step, character);
  }

  #extendCurve({ step, learnt, unseen }: Losses): void {
    const curve = this.curve.peek();
    const [before, last] = [curve.at(-2), curve.at(-1)];
    // One batch says little, so the mean runs over more of them as the curve flattens.
    const share = Math.max(0.004, 1 / (1 + this.#entries / 12));
    const blend = (now: number, earlier = now): number => earlier + share * (now - earlier);
    const isCrowded = before && last && last.step < POINT_SPACING * before.step;
    this.curve.value = [
      ...(isCrowded ? curve.slice(0, -1) : curve),
      { step, learnt: blend(learnt, last?.learnt), unseen: unseen && blend(unseen, last?.unseen) },
    ];
  }

  #sample(step: number, character: string): void {
    const samples = this.samples.peek();
    const last = samples.at(-1);
    if (last && last.characters.length < SAMPLE_LENGTH) {
      this.samples.value = [...samples.slice(0, -1), { ...last, characters: [...last.characters, character] }];
    } else if (step >= SAMPLED_STEPS[samples.length]) {
      this.samples.value = [...samples, { step, characters: [character] }];
    }
  }
}
