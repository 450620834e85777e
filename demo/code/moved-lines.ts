import type { ChangeSet, Text } from "@codemirror/state";

/** Gives the number that a line has after an edit, or nothing if the edit took the line away. */
export type MovedLines = (line: number) => number | undefined;

export function movedLines(before: Text, changes: ChangeSet, after: Text): MovedLines {
  return (number) => {
    if (number > before.lines) return undefined;
    const { from, to, text } = before.line(number);
    let isGone = false;
    changes.iterChangedRanges((start, end) => {
      isGone ||= start <= from && end >= to && end - start > to - from;
    });
    // A line goes where its first word goes.
    return isGone ? undefined : after.lineAt(changes.mapPos(from + Math.max(0, text.search(/\S/)), 1)).number;
  };
}
