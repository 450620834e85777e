/** With a signal or a progress callback but no `sliceMs`, this is how promptly they are served. */
const DEFAULT_SLICE_MS = 50;
const MAX_GROWTH = 4;

/** Learns how many blocks fit a time slice. */
export class SlicePacer {
  #blocks = 0;
  #blocksPerMs = 0;
  #fewest = 0;
  /** The host's time for the latest of the smallest slices: mostly a submission's round trip, which is no work. */
  #tripMs = 0;

  /** A slice of fewer than `minimum` blocks would be no shorter. */
  constructor(private readonly minimum: number) {}

  blocksFor(sliceMs = DEFAULT_SLICE_MS): number {
    const fitting = Math.min(this.#blocksPerMs * sliceMs, MAX_GROWTH * this.#blocks);
    return Math.floor(Math.max(this.minimum, this.#fewest, fitting));
  }

  /** `deviceMs` is absent where the device has no timestamps. */
  record(blocks: number, hostMs: number, deviceMs?: number): void {
    // A launch's last slice may be a small remainder, which says little.
    if (blocks < this.minimum) return;
    this.#tripMs = blocks === this.minimum ? hostMs : Math.min(hostMs, this.#tripMs);
    this.#blocks = blocks;
    this.#blocksPerMs = blocks / Math.max(deviceMs ?? hostMs - this.#tripMs, 0.01);
    // The host's clock also counts whatever else the machine was doing, so one slow trip is not believed in full.
    this.#fewest = deviceMs === undefined ? blocks / 2 : 0;
  }
}
