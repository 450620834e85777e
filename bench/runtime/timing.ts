/** Median milliseconds of each contender. They take turns, so that a change in the machine's mood hits all alike. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries(contenders) as [Name, () => Promise<unknown>][];
  const samples = entries.map((): number[] => []);
  for (let round = -1; round < rounds; round++) {
    for (const [index, [, run]] of entries.entries()) {
      const start = performance.now();
      await run();
      if (round >= 0) samples[index].push(performance.now() - start);
    }
  }
  const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1];
  return Object.fromEntries(entries.map(([name], index) => [name, median(samples[index])])) as Record<Name, number>;
}

export interface Line {
  readonly name: string;
  readonly figure: string;
  /** Present where there is a target. */
  readonly met?: boolean;
}

export interface Request {
  readonly part: "launches" | "sweep" | "transfers" | "watchdog" | "soak";
  readonly baseline: boolean;
  /** Divides all counts and sizes, to try the benchmark on a software adapter. */
  readonly shrink: number;
}
