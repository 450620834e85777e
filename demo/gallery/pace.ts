import { clamp } from "../ui/format.ts";

const SAMPLE = 24;

/** Fits a scene's work to a device, from the time that its frames take there. */
export class Pace {
  /** How many pieces of divisible work the next frame has time for. */
  effort = 1;
  readonly #budgetMs: number;
  #pieceTimes: number[] = [];

  constructor(budgetMs: number) {
    this.#budgetMs = budgetMs;
  }

  /** Returns -1 if the scene needs less detail, 1 if it could bear more, and otherwise 0. */
  record(ms: number, effort: number): -1 | 0 | 1 {
    if (effort === 0) return 0;
    this.effort = clamp((effort * this.#budgetMs) / Math.max(ms, 0.01), 1, 2 * effort);
    const times = this.#pieceTimes;
    times.push(ms / effort);
    // A device that is far too slow is found out after a few frames.
    const isStruggling = times.length >= 3 && times.slice(-3).every((time) => time > 8 * this.#budgetMs);
    if (times.length < SAMPLE && !isStruggling) return 0;
    this.#pieceTimes = [];
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    if (isStruggling || median > 2.5 * this.#budgetMs) return -1;
    return median < this.#budgetMs / 5 ? 1 : 0;
  }
}
