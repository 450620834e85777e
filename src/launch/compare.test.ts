import { expect, test } from "vitest";
import { compareArrays, compareResults } from "./compare.ts";

const singles = (values) => new Uint8Array(Float32Array.from(values).buffer);
const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);

test.each([
  [[1, Number.NaN, Infinity], [1, Number.NaN, Infinity], {}, true],
  [[0], [-0], {}, false],
  [[0], [-0], { atol: 0 }, true],
  [[0], [-0], { ulp: 0 }, true],
  [[1 + 2 ** -22], [1], { ulp: 2 }, true],
  [[1 + 2 ** -22], [1], { ulp: 1 }, false],
  [[2 ** -149], [-(2 ** -149)], { ulp: 100 }, false],
  [[101], [100], { rtol: 0.01 }, true],
  [[100], [99], { rtol: 0.01 }, false],
  [[3.4028234e38], [Infinity], { rtol: 1, ulp: 1 }, false],
  [[Number.NaN], [1], { atol: 1e30 }, false],
  [[2, -1], [-1, 2], {}, false],
  [[2, -1], [-1, 2], { sorted: true }, true],
])("%j against %j with %j: %s", (got, want, tolerance, passes) => {
  expect(compareArrays("f32", singles(got), singles(want), tolerance) === undefined).toBe(passes);
});

test("any NaN equals any NaN, and integers have no tolerance", () => {
  expect(compareArrays("f32", words(0x7fc00000), words(0xffffffff), {})).toBeUndefined();
  expect(compareArrays("u32", words(1, 5), words(1, 6), { atol: 9 })).toBe("1 of 2 differ, first [1] = 5, expected 6");
});

test("describes each buffer's first difference, and printf's", () => {
  const file = { buffers: { x: { type: "f32" }, y: { type: "f32" } }, check: { x: {}, y: {} }, stdout: "ordered" };
  const got = {
    buffers: new Map([
      ["x", singles([0.1])],
      ["y", singles([])],
    ]),
    stdout: "b\na\n",
  };
  const want = { buffers: new Map([["x", singles([0.2])]]), stdout: "a\nb\n" };
  expect(compareResults(file, got, want)).toEqual([
    "x: 1 of 1 differ, first [0] = 0.1, expected 0.2",
    "y: is missing from the expected results",
    'printf: line 1 is "b", expected "a"',
  ]);
  expect(compareResults({ stdout: "unordered" }, got, want)).toEqual([]);
  expect(compareResults({ stdout: "unordered" }, { ...got, stdout: "a\n" }, want)).toEqual([
    'printf: sorted line 2 is nothing, expected "b"',
  ]);
});
