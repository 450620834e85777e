import { DeviceClock } from "./clock.ts";
import type { Submission } from "./submission.ts";

/** Zero until known. */
export interface Interval {
  started: number;
  ended: number;
}

/** Times intervals of one submission, from the start of their first pass to the end of their last. */
export class Stopwatch {
  readonly #sets: GPUQuerySet[] = [];
  /** The intervals that each timed pass is part of. Pass `n` has queries `2n` and `2n + 1`. */
  readonly #passes: (readonly Interval[])[] = [];

  constructor(private readonly clock: DeviceClock) {}

  timePass(intervals: readonly Interval[]): GPUComputePassTimestampWrites {
    const index = (2 * this.#passes.length) % DeviceClock.setSize;
    if (index === 0) this.#sets.push(this.clock.takeSet());
    this.#passes.push(intervals);
    return {
      querySet: this.#sets[this.#sets.length - 1],
      beginningOfPassWriteIndex: index,
      endOfPassWriteIndex: index + 1,
    };
  }

  /** Encodes the reading of the stamps. */
  finish(submission: Submission): void {
    const queries = 2 * this.#passes.length;
    const resolved = submission.borrow(submission.pools.queries, 8 * queries);
    this.#sets.forEach((set, index) => {
      const first = index * DeviceClock.setSize;
      submission.encoder.resolveQuerySet(set, 0, Math.min(DeviceClock.setSize, queries - first), resolved, 8 * first);
      submission.afterSubmit(() => this.clock.giveSet(set));
    });
    submission.readBack(resolved, 0, 8 * queries, (bytes) =>
      this.#record(new BigUint64Array(bytes.slice().buffer), submission.openedAt),
    );
  }

  #record(stamps: BigUint64Array, submitted: number): void {
    const { clock } = this;
    // A device may reset its counter, or not stamp an empty pass. The host's times then stand.
    if (stamps.some((stamp) => stamp === 0n || stamp < stamps[0])) return;
    clock.calibrate(stamps[0], stamps[stamps.length - 1], submitted, performance.now());
    for (const [pass, intervals] of this.#passes.entries()) {
      for (const interval of intervals) {
        interval.started ||= clock.toHost(stamps[2 * pass]);
        interval.ended = clock.toHost(stamps[2 * pass + 1]);
      }
    }
  }
}
