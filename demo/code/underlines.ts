import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";

export interface Underline {
  readonly line: number;
  /** Without a column, the whole line. */
  readonly column?: number;
  readonly length?: number;
  readonly message: string;
  readonly severity?: "error" | "warning";
}

/** What is missing is reported where there is no text, so the last word before that place is underlined. */
export function toDiagnostic(doc: Text, { line, column, length, message, severity = "error" }: Underline): Diagnostic {
  const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  const offset = line > doc.lines ? text.length : column ? column - 1 : Math.max(0, text.search(/\S/));
  const rest = text.slice(offset);
  if (rest.trim()) {
    const extent = length || (column && /^\s*(\w+|.)/.exec(rest)?.[0].length) || text.length;
    return { from: from + offset, to: Math.min(to, from + offset + extent), message, severity };
  }
  const before = doc.sliceString(0, to).trimEnd();
  const word = /\w+$|.$/.exec(before.slice(-80))?.[0] ?? "";
  return { from: before.length - word.length, to: before.length, message, severity };
}
