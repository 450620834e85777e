/** Finds the registers that hold a value at some points of a kernel's PTX. Where it is unsure, it includes one. */
import { getOrAdd } from "../get-or-add.ts";

export interface Register {
  readonly name: string;
  readonly type: string;
}

/** Instructions known to set the whole of their first operand. */
const DEFINITION =
  /^(?:ld|mov|add|sub|mul|mad|fma|div|rem|cvta?|setp|selp|and|or|xor|not|sh[lr]|min|max|neg|abs|bf[ei]|atom|shfl)\.\S+\s+(%\w+)\s*,/;

/** `code` is a function's body without comments, in which each point of interest is the instruction `mark;`. */
export function liveRegisters(code: string, mark: string): Register[] {
  // Compilers declare a function's registers at its top; those of a nested scope do not outlive it.
  const declarations = [...code.split("{")[0].matchAll(/\.reg\s+\.(\w+)\s+(%\w+)(<\d+>)?\s*;/g)];
  const instructions = code
    .replace(/\.loc\b.*|\.reg\b[^;]*;/g, "")
    .split(/;|(?<=(?:^|\s)[$\w]+:)(?!:)/)
    .map((text) => text.replace(/^[\s{}]+/, ""));
  const labels = [...instructions.keys()].filter((index) => instructions[index].endsWith(":"));
  const predecessors = instructions.map((): number[] => []);
  const readers = new Map<string, number[]>();
  const defined = instructions.map((text, index) => {
    const [, jump, target] = /\b(bra|brx)\b\S*\s+(\S+)/.exec(text) ?? [];
    const targets = labels.filter((label) => jump === "brx" || (jump && instructions[label] === `${target}:`));
    for (const label of targets) predecessors[label].push(index);
    if (!/^(bra|brx|ret|exit)\b/.test(text)) predecessors[index + 1]?.push(index);
    const [head = "", name] = DEFINITION.exec(text) ?? [];
    for (const read of text.slice(head.length).match(/%\w+/g) ?? []) getOrAdd(readers, read, () => []).push(index);
    return name;
  });

  const isLiveAtMark = (name: string): boolean => {
    const reached = new Set(readers.get(name));
    for (const index of reached) {
      if (instructions[index] === mark) return true;
      for (const earlier of predecessors[index]) if (defined[earlier] !== name) reached.add(earlier);
    }
    return false;
  };
  return declarations.flatMap(([, type, stem, isFamily]) =>
    [...readers.keys()]
      .filter((name) => (isFamily ? new RegExp(`^${stem}\\d+$`).test(name) : name === stem) && isLiveAtMark(name))
      .map((name) => ({ name, type })),
  );
}
