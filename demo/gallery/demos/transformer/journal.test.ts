import { expect, test } from "vitest";
import { Journal } from "./journal.ts";

test("a long run keeps a short curve, the end of its writing, and samples from along the way", () => {
  const journal = new Journal();
  for (let step = 1; step <= 5000; step++) journal.add({ step, learnt: step < 1000 ? 5 : 2 }, `${step % 10}`);
  const curve = journal.curve.value;
  expect(curve.length).toBeLessThan(250);
  expect([curve[0], curve.at(-1)]).toEqual([
    { step: 1, learnt: 5 },
    { step: 5000, learnt: expect.closeTo(2) },
  ]);
  expect(journal.writing.value.length).toBeLessThan(4000);
  expect(journal.writing.value.join("")).toMatch(/1234567890$/);
  const starts = journal.samples.value.map(({ step, characters }) => [step, characters.slice(0, 3).join("")]);
  expect(starts).toEqual([[1, "123"], ...[100, 300, 1000, 3000].map((step) => [step, "012"])]);
});
