/** With a signal or a progress callback but no `sliceMs`, this is how promptly they are served. */
const DEFAULT_SLICE_MS = 50;
const MAX_GROWTH = 4;

/** Learns how many blocks fit a time slice from how long slices take, as the host sees it. */
export class SlicePacer {
  /** A submission's round trip, which is no work. A first slice of no blocks measures it. */
  #latency: number | undefined;
  #blocksPerMs = 0;
  #largest = 0;

  /** A slice of fewer than `minimum` blocks would be no shorter. */
  constructor(private readonly minimum: number) {}

  blocksFor(sliceMs = DEFAULT_SLICE_MS): number {
    if (this.#latency === undefined) return 0;
    return Math.max(this.minimum, Math.floor(Math.min(this.#blocksPerMs * sliceMs, MAX_GROWTH * this.#largest)));
  }

  record(blocks: number, elapsedMs: number): void {
    this.#latency = Math.min(this.#latency ?? Infinity, elapsedMs);
    // A launch's last slice may be a small remainder, which says little.
    if (blocks < this.minimum) return;
    this.#largest = blocks;
    this.#blocksPerMs = blocks / Math.max(elapsedMs - this.#latency, 0.01);
  }
}
