import { expect, test } from "vitest";
import { fuzz } from "./fuzzer.ts";
import { readers } from "./readers.ts";

test.each(Object.keys(readers))("mutated input to %s raises only Warploom's errors", async (name) => {
  const { failures, accepted } = await fuzz(readers[name], 2000);
  expect(failures.map(({ seed, problem }) => `${seed}: ${problem}`)).toEqual([]);
  expect(accepted).toBeGreaterThan(0);
});

test("the fuzzer reports a foreign error, and its seed gives the same input again", async () => {
  const reader = {
    seeds: () => [Buffer.from("[1, 2, 3]")],
    words: [],
    read: (input) => JSON.parse(Buffer.from(input).toString()),
  };
  const failure = (await fuzz(reader, 50)).failures[3];
  expect(failure.problem).toContain("SyntaxError");
  expect((await fuzz(reader, 1, failure.seed)).failures[0].input).toEqual(failure.input);
});
