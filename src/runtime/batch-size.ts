export interface BatchTuning {
  readonly start: number;
  readonly minimum: number;
  readonly maximum: number;
  readonly step: number;
  /** The size grows after more than this many full batches. */
  readonly fullThreshold: number;
  /** It does not grow when more than this many batches were closed early meanwhile. */
  readonly earlyThreshold: number;
}

/** Chosen with `npm run bench:runtime -- sweep`. */
export const computeTuning: BatchTuning = {
  start: 64,
  minimum: 64,
  maximum: 512,
  step: 128,
  fullThreshold: 1,
  earlyThreshold: 3,
};
export const copyTuning: BatchTuning = computeTuning;

/**
 * How many commands a batch takes, adapting as in SYCL's Level Zero plugin: batches that keep filling grow, to spread
 * a submission's cost, and batches that keep being closed early shrink, so that the device starts sooner.
 */
export class BatchSize {
  target: number;
  #full = 0;
  #early = 0;

  constructor(readonly tuning: BatchTuning) {
    this.target = tuning.start;
  }

  closedFull(): void {
    const { fullThreshold, earlyThreshold, step, maximum } = this.tuning;
    if (++this.#full <= fullThreshold) return;
    this.#resize(this.#early <= earlyThreshold ? Math.min(maximum, this.target + step) : this.target);
  }

  closedEarly(length: number): void {
    if (++this.#early > 3 * (this.#full + 1)) this.#resize(Math.max(this.tuning.minimum, length - 1));
  }

  #resize(target: number): void {
    this.target = target;
    this.#full = 0;
    this.#early = 0;
  }
}
