import type { Variant } from "../compiler/plan.ts";
import type { Dim3 } from "../ptx/types.ts";
import type { Background } from "./background/background.ts";
import type { CompiledShader } from "./compiled-shader.ts";

/** A value that lasts this many launches is compiled in. Each further variant needs that many times longer. */
export const HOT_LAUNCHES = 8;
const MAX_SPECIALIZATIONS = 4;

export type KnownValues = Pick<Variant, "knownWords" | "knownGrid">;

interface Specialization {
  /** Pairs of a word's index and its value. */
  readonly words: readonly number[];
  readonly grid: Dim3 | undefined;
  /** Absent until it has been built. */
  compiled?: CompiledShader;
}

const sameGrid = (a: Dim3, b: Dim3): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

function matches({ words, grid: knownGrid }: Specialization, parameters: Uint32Array, grid: Dim3): boolean {
  for (let at = 0; at < words.length; at += 2) if (parameters[words[at]] !== words[at + 1]) return false;
  return !knownGrid || sameGrid(knownGrid, grid);
}

/** Watches the launches of one variant, and recompiles it for the scalars and the grid that keep their value. */
export class Specializer {
  readonly #specializations: Specialization[] = [];
  /** For each watched word and then the grid: the launch at which it last changed. */
  readonly #changedAt: number[];
  #parameters: Uint32Array | undefined;
  #grid: Dim3 = [0, 0, 0];
  #launches = 0;
  #nextReview = HOT_LAUNCHES;

  /** `watched` lists the indices of the scalar words that the shader reads. */
  constructor(
    readonly general: CompiledShader,
    private readonly watched: readonly number[],
    private readonly background: Background | undefined,
    private readonly compile: (known: KnownValues) => Promise<CompiledShader>,
  ) {
    this.#changedAt = new Array(watched.length + 1).fill(0);
  }

  /** The best shader that is ready for this launch. */
  choose(parameters: Uint32Array, grid: Dim3): CompiledShader {
    for (const each of this.#specializations) {
      if (matches(each, parameters, grid)) return each.compiled?.pipeline.isReady() ? each.compiled : this.general;
    }
    if (this.background && this.#specializations.length < MAX_SPECIALIZATIONS)
      this.#observe(parameters, grid, this.background);
    return this.general;
  }

  #observe(parameters: Uint32Array, grid: Dim3, background: Background): void {
    const { watched } = this;
    for (let at = 0; at < watched.length; at++) {
      if (parameters[watched[at]] !== this.#parameters?.[watched[at]]) this.#changedAt[at] = this.#launches;
    }
    if (!sameGrid(grid, this.#grid)) this.#changedAt[watched.length] = this.#launches;
    this.#parameters = parameters;
    this.#grid = grid;
    if (++this.#launches < this.#nextReview) return;

    const patience = HOT_LAUNCHES ** (1 + this.#specializations.length);
    const isSteady = (at: number): boolean => this.#launches - this.#changedAt[at] >= patience;
    const steady = watched.filter((_, at) => isSteady(at));
    const knownGrid = isSteady(watched.length) ? grid : undefined;
    this.#nextReview = this.#launches + patience;
    if (steady.length === 0 && !knownGrid) return;
    const specialization: Specialization = {
      words: steady.flatMap((word) => [word, parameters[word]]),
      grid: knownGrid,
    };
    this.#specializations.push(specialization);
    this.#nextReview = this.#launches + patience * HOT_LAUNCHES;
    background.run(async () => {
      const compiled = await this.compile({
        knownWords: new Map(steady.map((word) => [4 * word, parameters[word]])),
        knownGrid,
      });
      await compiled.pipeline.obstacle();
      // Launches were planned for the general shader, so this one must need nothing more, and run in rounds if that does.
      const { general } = this;
      const needsNoMore = compiled.usesSlabs <= general.usesSlabs && compiled.logs <= general.logs;
      if (needsNoMore && compiled.shader.resumable === general.shader.resumable) specialization.compiled = compiled;
    });
  }
}
