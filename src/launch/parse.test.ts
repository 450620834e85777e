import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { corpusRoot, findCases } from "../../e2e/support/corpus.ts";
import { LaunchFileError } from "./format.ts";
import { parseLaunchFile, parseResults } from "./parse.ts";

const launch = { kernel: "k", grid: [1], block: [32] };
const x = { type: "f32", length: 4 };
const withBuffer = (spec) => ({ buffers: { x: spec }, launches: [] });
const withArgument = (argument) => ({ buffers: { x }, launches: [{ ...launch, args: [argument] }] });

function errorOf(text) {
  try {
    parseLaunchFile(text, "case.json");
  } catch (error) {
    expect(error).toBeInstanceOf(LaunchFileError);
    return error;
  }
  throw new Error("it was accepted");
}

test("reads every case of the corpus", () => {
  const cases = findCases(corpusRoot);
  expect(cases.length).toBeGreaterThan(150);
  for (const { folder } of cases) {
    expect(parseLaunchFile(readFileSync(`${folder}/case.json`), folder).launches).not.toHaveLength(0);
  }
});

describe("says what is wrong", () => {
  test.each([
    [{}, "launches: is missing"],
    [[], "must be an object"],
    [{ launches: [], chek: {} }, "chek: is not a known key"],
    [{ launches: [{ ...launch, grid: 4 }] }, "launches[0].grid: must be a list of 1 to 3 numbers"],
    [{ launches: [{ ...launch, block: [1.5] }] }, "launches[0].block[0]: must be an integer"],
    [{ launches: [{ ...launch, grid: [0] }] }, "launches[0].grid[0]: must be at least 1"],
    [{ launches: [], check: { y: {} } }, 'check.y: there is no buffer "y" (the buffers are: none)'],
    [{ launches: [], check: { constructor: {} } }, 'there is no buffer "constructor"'],
    [withBuffer({ type: "float", length: 1 }), "buffers.x.type: must be one of u8, i8,"],
    [withBuffer({ type: "f32", fill: 1 }), 'buffers.x: needs a "length"'],
    [withBuffer({ ...x, fill: 1, iota: [0, 1] }), 'has both "fill" and "iota"'],
    [withBuffer({ type: "u8", values: [1, 256] }), "buffers.x.values[1]: 256 is not a value of type u8"],
    [withBuffer({ type: "f32", values: ["1,5"] }), '"1,5" is not a value of type f32'],
    [withBuffer({ type: "f32", values: [null] }), "null is not a value of type f32"],
    [withBuffer({ type: "i32", length: 1, iota: [0, 0.5] }), "buffers.x.iota: needs integers"],
    [withBuffer({ ...x, random: { seed: 1, min: 2, max: 1 } }), "min (2) is above max (1)"],
    [withBuffer({ type: "ptr", values: ["y+16"] }), 'buffers.x.values[0]: there is no buffer "y"'],
    [withBuffer({ type: "ptr", values: [`x+${"9".repeat(20)}`] }), 'there is no buffer "x+999'],
    [withBuffer({ type: "ptr", values: [false] }), "a pointer is a buffer's name"],
    [withBuffer({ type: "f32", values: [[1], [2]] }), "buffers.x.values[0]: is a list within a list"],
    [withBuffer({ type: "u8", values: [true] }), "true is not a value of type u8"],
    [withBuffer({ ...x, iota: ["0x3f800000", 1] }), "buffers.x.iota: needs numbers"],
    [withBuffer({ ...x, iota: [1] }), "buffers.x.iota: must be [start, step]"],
    [withBuffer({ type: "f32", file: "x.csv" }), "buffers.x.file: is neither .npy nor raw bytes"],
    [{ launches: [{ ...launch, kernel: "" }] }, "launches[0].kernel: must not be empty"],
    [withArgument(7), 'launches[0].args[0]: must name its type, such as {"i32": 7}'],
    [withArgument({ i32: 1, f32: 1 }), "must have one form"],
    [withArgument({ offset: 4 }), "must have one form"],
    [withArgument({ struct: [{ i32: 1.5 }] }), "args[0].struct[0].i32: 1.5 is not a value of type i32"],
    [withArgument({ texture: { buffer: "x" } }), "args[0].texture.width: is missing"],
  ])("%j", (file, message) => {
    expect(errorOf(JSON.stringify(file)).message).toContain(message);
  });

  test("with the line and column", () => {
    const error = errorOf('{\n  "launches": [],\n  "stdout": "sorted"\n}');
    expect(error.message).toBe("case.json:3:3: stdout: must be one of ordered, unordered");
    expect(error.position).toEqual({ line: 3, column: 3 });
    expect(errorOf('{\n  "launches": [],\n}').message).toMatch(
      "case.json:3:1: not valid JSON: remove the comma before }",
    );
    expect(errorOf('{"a": NaN, // why\n}').message).toBe("case.json:1:12: not valid JSON: it has no comments");
    expect(errorOf('{"ptx": "kernels\\saxpy.ptx"}').message).toContain("write a backslash as \\\\, or use /");
    expect(errorOf('{"a": [1 2]}').message).toBe('case.json:1:10: not valid JSON: did not expect "2]}"');
    expect(errorOf("").message).toBe("case.json: is empty");
  });

  test("with more mistakes than could be listed", () => {
    const lines = errorOf(JSON.stringify(withBuffer({ type: "f32", values: Array(500_000).fill(true) }))).message;
    expect(lines).toMatch(/^(case.json: buffers.x.values\[\d\]: true is not .*\n?){10}$/);
    const launches = [{ ...launch, args: Array(200_000).fill(7) }];
    expect(errorOf(JSON.stringify({ launches })).message).toContain("too many mistakes");
  });

  test("with nesting that would exhaust the stack", () => {
    expect(errorOf("[".repeat(1e5)).message).toContain("nested more than 64 deep");
    expect(errorOf("[".repeat(1e3) + "]".repeat(1e3)).message).toContain("nested more than 64 deep");
  });
});

test("reads a file however an editor or shell saved it", () => {
  const file = { about: "größe", launches: [launch] };
  const text = `\uFEFF${JSON.stringify(file, undefined, 2).replaceAll("\n", "\r\n")}`;
  for (const saved of [text, Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    expect(parseLaunchFile(saved)).toEqual(file);
  }
});

test("keeps every digit of a 64-bit integer", () => {
  const text = `{"about": "\\" 18446744073709551615", "launches": [],
    "buffers": {"x": {"type": "u64", "values": [18446744073709551615, 7]}, "y": {"type": "f64", "values": [0.12345678901234567]}}}`;
  const { about, buffers } = parseLaunchFile(text);
  expect(about).toBe('" 18446744073709551615');
  expect(buffers.x.values).toEqual(["18446744073709551615", 7]);
  expect(buffers.y.values).toEqual([0.12345678901234566]);
});

test("reads the NaN and Infinity that Python writes", () => {
  const { buffers } = parseLaunchFile(
    '{"launches": [], "buffers": {"NaN": {"type": "f32", "values": [NaN, -Infinity]}}}',
  );
  expect(buffers.NaN.values).toEqual(["NaN", "-Infinity"]);
});

test("treats __proto__ as any other name", () => {
  const text = (spec) => `{"launches": [], "buffers": {"__proto__": ${JSON.stringify(spec)}}}`;
  expect(Object.entries(parseLaunchFile(text(x)).buffers)).toEqual([["__proto__", x]]);
  expect(errorOf(text({ length: 1 })).message).toContain("buffers.__proto__.type: is missing");
});

test("reads expected results", () => {
  const results = parseResults('{"device": "a card", "buffers": {"x": "AQID"}, "stdout": "hi\\n"}');
  expect(results).toEqual({ buffers: new Map([["x", Uint8Array.of(1, 2, 3)]]), stdout: "hi\n" });
  expect(() => parseResults('{"buffers": {"x": "?"}}')).toThrow("expected.json: buffers.x: is not valid base64");
});
