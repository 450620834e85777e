import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { toDiagnostic } from "./underlines.ts";

const doc = Text.of(["void f() {", "  int x = total", "", ""]);

test.each([
  [{ line: 2, column: 7 }, "x"],
  [{ line: 2 }, "int x = total"],
  [{ line: 2, column: 16 }, "total"],
  [{ line: 3, column: 1 }, "total"],
  [{ line: 9, column: 1 }, "total"],
])("%j underlines %j", (place, text) => {
  const { from, to } = toDiagnostic(doc, { ...place, message: "" });
  expect(doc.sliceString(from, to)).toBe(text);
});
