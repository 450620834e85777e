const QUERIES_IN_A_SET = 1024;

/** Device timestamps: a pool of query sets, and their conversion to the clock of `performance.now()`. */
export class DeviceClock {
  static readonly setSize = QUERIES_IN_A_SET;
  readonly #idle: GPUQuerySet[] = [];
  #origin: bigint | undefined;
  /** Host time less device time. */
  #offset = -Infinity;

  constructor(private readonly device: GPUDevice) {}

  takeSet(): GPUQuerySet {
    return this.#idle.pop() ?? this.device.createQuerySet({ type: "timestamp", count: QUERIES_IN_A_SET });
  }

  giveSet(set: GPUQuerySet): void {
    this.#idle.push(set);
  }

  /** WebGPU relates the clocks nowhere. But work starts after it is submitted, and ends before that is reported. */
  calibrate(first: bigint, last: bigint, submitted: number, reported: number): void {
    this.#origin ??= first;
    const earliest = submitted - this.#sinceOrigin(first);
    const latest = reported - this.#sinceOrigin(last);
    this.#offset = Math.max(earliest, Math.min(this.#offset, latest));
  }

  toHost(stamp: bigint): number {
    return this.#sinceOrigin(stamp) + this.#offset;
  }

  dispose(): void {
    for (const set of this.#idle.splice(0)) set.destroy();
  }

  #sinceOrigin(stamp: bigint): number {
    return Number(stamp - (this.#origin ?? 0n)) / 1e6;
  }
}
