import { ChangeSet, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { movedLines } from "./moved-lines.ts";

const doc = Text.of(["a", "  bb", "c"]);

test.each([
  ["a line is put above", { from: 0, insert: "\n" }, 3],
  ["Enter is pressed before its first word", { from: 4, insert: "\n" }, 3],
  ["Enter is pressed at its end", { from: 6, insert: "\n" }, 2],
  ["it is retyped", { from: 2, to: 6, insert: "x" }, 2],
  ["it is joined to the line above", { from: 1, to: 2 }, 1],
  ["it is deleted", { from: 2, to: 7 }, undefined],
  ["everything is replaced", { from: 0, to: 8, insert: "x\ny\nz" }, undefined],
])("where line 2 goes when %s", (_, change, line) => {
  const changes = ChangeSet.of(change, doc.length);
  expect(movedLines(doc, changes, changes.apply(doc))(2)).toBe(line);
});
