/** The comments `// stf::NAME OPERAND` that `stf.cuh` leaves in PTX. */
import type { PtxFunction, PtxModule, Statement } from "../../ptx/ast.ts";
import { commentsIn } from "../../ptx/comments.ts";

export interface Mark {
  readonly name: string;
  readonly operand: number;
  readonly owner: PtxFunction;
  /** The one that the comment follows on its line, if any. */
  readonly statement: Statement | undefined;
}

/** Replaces part of a text. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const PREFIX = "stf::";

export function findMarks({ functions, text }: PtxModule): Mark[] {
  // An alias shares its body with another function.
  const owners = new Map([...functions.values()].map((owner) => [owner.body?.span.start, owner]));
  return [...owners.values()].flatMap((owner) => {
    if (!owner.body) return [];
    return commentsIn(text, owner.body)
      .filter((comment) => comment.text.startsWith(PREFIX))
      .map(({ text, follows }) => {
        const [name, operand] = text.slice(PREFIX.length).split(" ");
        return { name, operand: Number(operand), owner, statement: follows };
      });
  });
}

/** The edits must not overlap. */
export function edited(original: string, edits: readonly Edit[]): string {
  let [result, copied] = ["", 0];
  for (const { start, end, text } of [...edits].sort((a, b) => a.start - b.start)) {
    result += original.slice(copied, start) + text;
    copied = end;
  }
  return result + original.slice(copied);
}
