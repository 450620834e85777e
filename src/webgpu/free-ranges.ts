/** The unused parts of a slab. Taking is first fit from the lowest offset, and giving back merges with neighbours. */
export class FreeRanges {
  /** Sorted, and never touching. */
  readonly #ranges: { start: number; end: number }[];

  constructor(size: number) {
    this.#ranges = [{ start: 0, end: size }];
  }

  take(bytes: number): number | undefined {
    const index = this.#ranges.findIndex(({ start, end }) => end - start >= bytes);
    if (index < 0) return undefined;
    const range = this.#ranges[index];
    range.start += bytes;
    if (range.start === range.end) this.#ranges.splice(index, 1);
    return range.start - bytes;
  }

  give(start: number, bytes: number): void {
    const ranges = this.#ranges;
    let index = 0;
    for (let high = ranges.length; index < high; ) {
      const middle = (index + high) >> 1;
      if (ranges[middle].start < start) index = middle + 1;
      else high = middle;
    }
    const joinsBefore = ranges[index - 1]?.end === start;
    const joinsAfter = ranges[index]?.start === start + bytes;
    if (joinsBefore && joinsAfter) ranges[index - 1].end = ranges.splice(index, 1)[0].end;
    else if (joinsBefore) ranges[index - 1].end += bytes;
    else if (joinsAfter) ranges[index].start = start;
    else ranges.splice(index, 0, { start, end: start + bytes });
  }
}
