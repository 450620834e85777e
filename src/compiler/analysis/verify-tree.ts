/**
 * What holds of nested statements:
 * - a `break` is in a loop, and not in a `switch` of that loop;
 * - every value is defined before its first use, and only once.
 */
import type { Value } from "../ir/ir.ts";
import { Printer } from "../ir/print.ts";
import { armsOf, operandsOf, type Statement } from "../ir/tree.ts";

export function findTreeProblem(body: readonly Statement[]): string | undefined {
  const defined = new Set<Value>();
  const isAvailable = (value: Value): boolean =>
    !value.replacement && (value.block ? defined.has(value) : value.args.every(isAvailable));

  const check = (statement: Statement, mayBreak: boolean): string | undefined => {
    const complain = (problem: string): string => `${new Printer().statements([statement])[0]} ${problem}`;
    if (statement.kind === "break" && !mayBreak) return "a break has no loop to leave";
    if (!operandsOf(statement).every(isAvailable)) return complain("uses a value before its definition");
    if (statement.kind === "value" && defined.has(statement.value)) return complain("is defined twice");
    if (statement.kind === "value") defined.add(statement.value);
    if (statement.kind === "copy") for (const [phi] of statement.moves) defined.add(phi);
    const armsMayBreak = statement.kind === "loop" || (mayBreak && statement.kind !== "switch");
    return checkAll(armsOf(statement).flat(), armsMayBreak);
  };
  const checkAll = (list: readonly Statement[], mayBreak: boolean): string | undefined => {
    for (const statement of list) {
      const problem = check(statement, mayBreak);
      if (problem) return problem;
    }
    return undefined;
  };
  return checkAll(body, false);
}
