export const hosts = ["node", "chromium"] as const;
export type Host = (typeof hosts)[number];

/** One case on one host. */
export interface Row {
  readonly case: string;
  readonly host: Host;
  readonly device?: string;
  readonly ms?: number;
  readonly nativeDevice?: string;
  readonly nativeMs?: number;
  /** `ms` over `nativeMs`. */
  readonly ratio?: number;
  readonly firstResultMs?: number;
  /** Why it did not run, or how its results differ from CUDA's. */
  readonly problem?: string;
}

export interface Summary {
  readonly host: Host;
  readonly cases: number;
  readonly geometricMean: number;
  readonly worst: { readonly case: string; readonly ratio: number };
}

/** Cases named `cost-*` price a feature that WebGPU lacks, and stay out of the mean. */
export const countsInMean = (row: Row): boolean => !row.case.startsWith("cost-");

export function summarise(rows: readonly Row[]): Summary[] {
  return hosts.flatMap((host) => {
    const counted = rows.flatMap((row) =>
      row.host === host && row.ratio && !row.problem && countsInMean(row) ? { case: row.case, ratio: row.ratio } : [],
    );
    if (counted.length === 0) return [];
    const geometricMean = Math.exp(counted.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / counted.length);
    const worst = counted.reduce((a, b) => (b.ratio > a.ratio ? b : a));
    return { host, cases: counted.length, geometricMean, worst };
  });
}

function columns(name: string, host: string, figures: readonly (string | undefined)[], note = ""): string {
  return [name.padEnd(28), host.padEnd(9), ...figures.map((figure) => (figure ?? "-").padStart(12)), `  ${note}`]
    .join("")
    .trimEnd();
}

export const formatHeading = (): string => columns("case", "host", ["CUDA ms", "Warploom ms", "ratio", "first ms"]);

export function formatRow({ case: name, host, ms, nativeMs, ratio, firstResultMs, problem }: Row): string {
  return columns(
    name,
    host,
    [nativeMs?.toFixed(4), ms?.toFixed(4), ratio?.toFixed(2), firstResultMs?.toFixed(0)],
    problem && `FAILED: ${problem}`,
  );
}

export function formatSummary({ host, cases, geometricMean, worst }: Summary): string {
  return `${host}: geometric mean ${geometricMean.toFixed(3)} over ${cases} cases; worst ${worst.ratio.toFixed(2)} (${worst.case})`;
}
