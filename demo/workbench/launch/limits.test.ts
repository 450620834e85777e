import { expect, test } from "vitest";
import { checkLimits } from "./limits.ts";

const launch = { kernel: "k", grid: [1], block: [1] };

test("buffers count together, by their bytes", () => {
  const buffers = { a: { type: "ptr", length: 2 ** 25 }, b: { type: "bf16", length: 2 ** 27 } };
  checkLimits({ buffers, launches: [launch] });
  const more = { ...buffers, c: { type: "u8", values: [1] } };
  expect(() => checkLimits({ buffers: more, launches: [launch] })).toThrow("513 MB of buffers");
});

test("launches count together, with their repeats", () => {
  checkLimits({ launches: [{ ...launch, repeat: 10_000 }] });
  expect(() => checkLimits({ launches: [{ ...launch, repeat: 10_000 }, launch] })).toThrow("10,001 launches");
});
