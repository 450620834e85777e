import { describe, expect, test } from "vitest";
import { parsePtx } from "./parse.ts";

const HEADER = ".version 8.3\n.target sm_80\n.address_size 64\n";
const kernel = (body) => `.entry k() {\n${body}\n}`;
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

function diagnosticsOf(text) {
  try {
    parsePtx(HEADER + text);
  } catch (error) {
    return error.diagnostics;
  }
  return [];
}

const refusal = (message) => ({
  code: "limit-exceeded",
  message: expect.stringContaining(message),
  notes: [expect.any(String)],
});

/** A syntax error, which shows among the diagnostics only if parsing has begun. */
const STRAY = "stray;\n";
const LONG_COMMENT = `// ${"-".repeat(750_000)}\n`;

const counted = [
  ["33,554,432 characters", () => " ".repeat(2 ** 25)],
  ["8,000,000 words and symbols", () => `.global .b8 x[] = {${"1,".repeat(4e6)}};`],
  ["2,000,000 uses of names", () => `.global .b64 x[] = {${"x,".repeat(2e6)}};`],
  ["750,000 statements", () => kernel("ret;".repeat(750_000))],
  ["750,000 statements", () => kernel("L: {} .loc 1 1 1\n".repeat(250_000))],
  ["750,000 statements", () => `Fatbin /*\n${HEADER}${kernel("ret;".repeat(750_000))}`],
] as const;

const seenAhead = [
  ["32 levels", () => kernel("{".repeat(40))],
  ["32 levels", () => kernel(`.reg .b32 a; mov.b32 a, ${"-(".repeat(40)}`)],
  ["16,777,216 registers", () => kernel(".reg .b32 %x<4000000000>;")],
  ["this alignment", () => ".global .align 131072 .b8 x[1];"],
  [".local memory", () => kernel(".local .b64 x[2000000]; .local .b64 y[2000000];")],
  [".const memory", () => ".const .align 4 .b8 x[1048577];"],
  ["5,000 different mnemonics", () => kernel(numbered(5001, (index) => `frob.v${index};`))],
] as const;

const metOnTheWay = [
  [".global memory", () => ".global .b8 x[99999][99999];"],
  ["initialised memory", () => ".global .b8 x[][99999999] = {{}, {1}};"],
  ["65,536 characters", () => `.global .b8 ${"x".repeat(65_537)};`],
  ["200,000 declarations", () => ".global .b8 x<200000>;"],
  ["200,000 declarations", () => ".extern .global .b8 x<1000>;".repeat(200)],
  ["200,000 declarations", () => kernel("T: .branchtargets L<200000>;")],
] as const;

test.each([...seenAhead, ...metOnTheWay])("the parser names the limit: %s (%#)", (message, text) => {
  expect(diagnosticsOf(text())).toMatchObject([refusal(message)]);
});

describe("a long text", () => {
  test.each([...counted, ...seenAhead])("is refused before it is parsed: %s (%#)", (message, text) => {
    expect(diagnosticsOf(STRAY + LONG_COMMENT + text())).toMatchObject([refusal(message)]);
  });

  test("is refused at the line that passes the limit", () => {
    const [{ span }] = diagnosticsOf(`${LONG_COMMENT}\r\n\r  .const .b8 x[9999999];`);
    expect(span).toMatchObject({ line: 7, column: 3 });
  });

  test("is not refused for its comments and strings, or for what separate functions declare", () => {
    const excess = `${"{(".repeat(40)} .const .b8 x[9999999];`;
    const functions = numbered(3, (index) => `.func f${index}() { .local .b8 x[16000000]; }`);
    expect(diagnosticsOf(`${LONG_COMMENT}// ${excess}\n/* ${excess} */ .file 1 "${excess}"\n${functions}`)).toEqual([]);
  });
});
