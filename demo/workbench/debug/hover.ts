import type { Hover } from "../../code/hover.ts";
import { evaluate } from "./session.ts";

/** A name with the members and subscripts that follow it. Subscripts may nest once. */
const CHAIN = /[%A-Za-z_]\w*(?:(?:\.|->)[A-Za-z_]\w*|\[(?:[^[\]]|\[[^[\]]*\])*\])*/y;

/** What a reader means by pointing at `offset` of a line: the name there with what leads to it, and all of its chain. */
export function expressionsAt(line: string, offset: number): string[] {
  const words = [...line.matchAll(/%?\w+/g)].filter(({ index }) => index <= offset);
  const word = words.at(-1);
  const end = word ? word.index + word[0].length : 0;
  if (!word || offset > end || line.slice(0, offset).includes("//")) return [];
  const depthOf = (text: string): number => text.split("[").length - text.split("]").length;
  for (const { index } of words) {
    CHAIN.lastIndex = index;
    const [chain = ""] = CHAIN.exec(line) ?? [];
    const leading = line.slice(index, end);
    if (index + chain.length >= end && depthOf(leading) === 0) return [...new Set([leading, chain])];
  }
  return [];
}

export const hoverValues: Hover = (line, offset) =>
  expressionsAt(line, offset).flatMap((expression) => {
    const value = evaluate(expression);
    return typeof value === "string" ? [] : [{ name: expression, type: value.type, text: value.text }];
  });
