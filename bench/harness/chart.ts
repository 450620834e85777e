import { countsInMean, type Host, type Row, summarise } from "./report.ts";

const [LEFT, PLOT_WIDTH, TOP, BAR, GAP] = [170, 500, 84, 11, 9];
const colours: Record<Host, string> = { node: "#2a6fdb", chromium: "#e08a1e" };
const labels: Record<Host, string> = { node: "Node", chromium: "Chromium" };

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escaped}</text>`;
}

/** An SVG bar chart of the ratios that count in the mean. */
export function drawChart(allRows: readonly Row[]): string {
  const rows = allRows.filter((row) => row.ratio && !row.problem && countsInMean(row));
  const summaries = summarise(rows);
  const cases = [...new Set(rows.map((row) => row.case))];
  const largest = Math.max(1.5, ...rows.map((row) => row.ratio ?? 0));
  const step = largest <= 2 ? 0.25 : Math.ceil(largest / 8);
  const ticks = Array.from({ length: Math.ceil(largest / step) + 1 }, (_, index) => index * step);
  const xOf = (ratio: number): number => LEFT + (ratio / ticks[ticks.length - 1]) * PLOT_WIDTH;
  const pitch = summaries.length * BAR + GAP;
  const bottom = TOP + cases.length * pitch;

  const legend = summaries.flatMap(({ host, geometricMean }, index) => [
    `<rect x="${20 + index * 230}" y="46" width="11" height="11" fill="${colours[host]}"/>`,
    text(36 + index * 230, 56, `${labels[host]}: geometric mean ${geometricMean.toFixed(2)}`),
  ]);
  const grid = ticks.flatMap((tick) => [
    `<path d="M${xOf(tick).toFixed(1)} ${TOP - 8}V${bottom}" stroke="${tick === 1 ? "#1f2328" : "#e3e6ea"}"/>`,
    text(xOf(tick), bottom + 16, tick === 1 ? "1 = CUDA" : String(tick), 'text-anchor="middle"'),
  ]);
  const names = cases.map((name, index) =>
    text(LEFT - 10, TOP + index * pitch + (pitch - GAP) / 2 + 4, name, 'text-anchor="end"'),
  );
  const bars = rows.flatMap(({ case: name, host, ratio = 0 }) => {
    const y = TOP + cases.indexOf(name) * pitch + summaries.findIndex((summary) => summary.host === host) * BAR;
    const width = (xOf(ratio) - LEFT).toFixed(1);
    return [
      `<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 1}" fill="${colours[host]}"/>`,
      text(
        xOf(ratio) + 4,
        y + BAR - 2,
        ratio.toFixed(2),
        'font-size="10" stroke="#fff" stroke-width="3" paint-order="stroke"',
      ),
    ];
  });
  const title = `Device time over native CUDA's on ${rows[0]?.nativeDevice ?? "no device"} (lower is better)`;
  const size = `viewBox="0 0 ${LEFT + PLOT_WIDTH + 50} ${bottom + 32}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img" font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">`,
    "<title>Benchmark results</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(20, 30, title, 'font-size="15" font-weight="600"'),
    ...[legend, grid, names, bars].flat(),
    "</svg>\n",
  ].join("\n");
}
