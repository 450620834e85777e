import { describe, expect, test } from "vitest";
import { counted, HEADER, metOnTheWay, numbered, seenAhead } from "../../e2e/fuzz/past-limits.ts";
import { parsePtx } from "./parse.ts";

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
