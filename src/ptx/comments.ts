import type { FunctionBody, Statement } from "./ast.ts";

export interface Comment {
  /** Without its slashes and the spaces round it. */
  readonly text: string;
  /** The statement that ends just before it on its line, if any. */
  readonly follows: Statement | undefined;
}

/** The line comments of a function's body, where inline assembly can leave notes for tools. */
export function commentsIn(text: string, { span, statements }: FunctionBody): Comment[] {
  const byEnd = new Map(statements.map((statement) => [statement.span.end, statement]));
  const comments: Comment[] = [];
  let lineStart = span.start;
  for (const line of text.slice(span.start, span.end).replaceAll("\r", "\n").split("\n")) {
    const slashes = line.indexOf("//");
    if (slashes >= 0) {
      const code = line.slice(0, slashes).trimEnd();
      comments.push({
        text: line.slice(slashes + 2).trim(),
        follows: code ? byEnd.get(lineStart + code.length) : undefined,
      });
    }
    lineStart += line.length + 1;
  }
  return comments;
}
