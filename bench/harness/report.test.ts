import { expect, test } from "vitest";
import { drawChart } from "./chart.ts";
import { summarise } from "./report.ts";

const rows = [
  { case: "copy", host: "node", ratio: 1, nativeDevice: "A <card>" },
  { case: "scan", host: "node", ratio: 4 },
  { case: "scan", host: "chromium", ratio: 3 },
  { case: "cost-doubles", host: "node", ratio: 50 },
  { case: "wrong", host: "node", ratio: 0.1, problem: "y: 1 of 2 differ" },
];

test("the mean is geometric, for each host, and leaves out costs and wrong results", () => {
  expect(summarise(rows)).toEqual([
    { host: "node", cases: 2, geometricMean: expect.closeTo(2), worst: { case: "scan", ratio: 4 } },
    { host: "chromium", cases: 1, geometricMean: expect.closeTo(3), worst: { case: "scan", ratio: 3 } },
  ]);
});

test("the chart has a bar in proportion for each ratio in the mean", () => {
  const chart = drawChart(rows);
  const widths = Array.from(chart.matchAll(/<rect x="170" y="\d+" width="([\d.]+)"/g), ([, width]) => Number(width));
  expect(widths).toEqual([125, 500, 375]);
  expect(chart).toContain("A &lt;card>");
});
