import { expect, test } from "vitest";
import { Pace } from "./pace.ts";

const adviceAfter = (times: number[]) => {
  const pace = new Pace(12);
  return times.map((ms) => pace.record(ms, 1)).find((advice) => advice !== 0) ?? 0;
};

test("effort grows to fill the frame, and falls at once when work gets dearer", () => {
  const pace = new Pace(12);
  for (let frame = 0; frame < 8; frame++) pace.record(0.5 * pace.effort, pace.effort);
  expect(pace.effort).toBe(24);
  pace.record(6 * 24, 24);
  expect(pace.effort).toBe(2);
});

test("detail rises on a fast device and falls on a slow one, but not for a hiccup", () => {
  expect(adviceAfter(Array(24).fill(1))).toBe(1);
  expect(adviceAfter(Array(24).fill(40))).toBe(-1);
  expect(adviceAfter([500, 500, 500])).toBe(-1);
  expect(adviceAfter([500, ...Array(47).fill(10)])).toBe(0);
});
