import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePtx } from "../index.ts";

describe.each(["nvcc", "nvcc-debug", "clang"])("in the corpus, from %s,", (producer) => {
  const inPhases = (name: string) =>
    Object.fromEntries(
      compilePtx(readFileSync(`e2e/corpus/waits/${name}/${producer}.ptx`, "utf8")).map(({ kernel, generalForms }) => [
        kernel,
        generalForms.some(({ form }) => form === "phase-loop"),
      ]),
    );

  test.each(["locks", "atomic-ref", "queues"])("all the %s give way", (name) => {
    expect(new Set(Object.values(inPhases(name)))).toEqual(new Set([true]));
  });

  test("lock-free loops keep their fast form", () => {
    expect(inPhases("lock-free")).toMatchObject({
      product: false,
      float_maximum: false,
      double_sum: false,
      push_on_stack: false,
      open_addressing: false,
      shared_counter: false,
    });
  });
});
