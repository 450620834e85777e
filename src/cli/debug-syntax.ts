/** Reads the arguments of the debugger's commands. */
import type { BreakpointFilter, CodeLocation, SourceValue, VariableInfo } from "../emulator/index.ts";
import { sourceNameOf } from "../emulator/machine/faults.ts";
import { scalarTypes, widthOf } from "../launch/elements.ts";
import type { ElementType } from "../launch/format.ts";
import type { StateSpace } from "../ptx/types.ts";
import { UsageError } from "../runtime/errors.ts";
import type { DebugSession } from "./debug-session.ts";

export function parseCoordinates(text = ""): number[] {
  if (!/^\d+(,\d+){0,2}$/.test(text)) throw new UsageError(`expected coordinates such as 5 or 3,1, not "${text}"`);
  return text.split(",").map(Number);
}

/** Takes `thread X,Y,Z`, `block X,Y,Z` and `if CONDITION` out of the words. */
export function takeFilter(words: string[]): BreakpointFilter {
  const start = words.findIndex((word, at) => at > 0 && /^if\b/.test(word));
  const condition = start < 0 ? undefined : words.splice(start).join(" ").slice("if".length).trim();
  const take = (name: string): number[] | undefined => {
    const at = words.indexOf(name, 1);
    return at < 0 ? undefined : parseCoordinates(words.splice(at, 2)[1]);
  };
  return { thread: take("thread"), block: take("block"), condition };
}

export const parsePcOrLabel = (text: string): number | string =>
  /^\*?\d+$/.test(text) ? Number(text.replace("*", "")) : text;

/** `LINE`, `FILE:LINE`, `ptx:LINE`, `*PC`, `LABEL`, `FUNCTION`, `FUNCTION:*PC` or `FUNCTION:LABEL`. */
export function parseLocation({ stop, thread, defaultFile }: DebugSession, text = ""): CodeLocation {
  const [, scope, name] = /^(?:(.+):)?([^:]+)$/.exec(text) ?? [];
  if (!name) throw new UsageError("give a line, FILE:LINE, ptx:LINE, *PC, a label or a function");
  if (/^\d+$/.test(name)) {
    const hasLines = stop.code().instructions.some(({ source }) => source);
    const isPtx = scope === undefined ? !hasLines : /(^|\.)ptx$/.test(scope);
    return isPtx ? { ptxLine: Number(name) } : { line: Number(name), file: scope ?? defaultFile };
  }
  const code = stop.code(scope ?? thread.place?.function);
  if (scope !== undefined || name[0] === "*" || code.labels.has(name)) {
    return { function: code.name, pc: code.pcOf(parsePcOrLabel(name)) };
  }
  if (!stop.defines(name)) throw new UsageError(`there is no label or function ${name}; it may have been inlined`);
  return { function: name, pc: 0 };
}

export interface Elements {
  readonly space: StateSpace;
  readonly address: bigint;
  readonly type: ElementType;
  readonly count: number;
  /** What to call the element at an index from the address. */
  nameOf(index: number): string;
}

function findVariable(session: DebugSession, name: string): (VariableInfo & { type?: ElementType }) | undefined {
  const { buffers, thread } = session;
  const buffer = buffers.find((each) => each.name === name);
  if (buffer) return buffer;
  const variables = [...(thread.state === "exited" ? [] : session.frame.variables), ...thread.variables()];
  return variables.find((each) => each.name === name) ?? variables.find((each) => sourceNameOf(each.name) === name);
}

/** The value of the words as a C expression, or undefined if they are for `parseElements`. */
export function parseValue(session: DebugSession, words: readonly string[]): SourceValue | undefined {
  const [first = "", ...rest] = words;
  const isCountOrType = (word: string): boolean => /^\d+$/.test(word) || scalarTypes.some((type) => type === word);
  const [, name] = /^([\w$.]+)(?:\[\d+\])?$/.exec(first) ?? [];
  const isAddress = /^(?:global|shared|local|const|param):(?!:)/i.test(first);
  if (first === "" || isAddress || (name && rest.length > 0 && rest.every(isCountOrType))) return undefined;
  const memory = name && rest.length === 0 ? findVariable(session, name) : undefined;
  try {
    const value = session.sourceFrame.evaluate(words.join(" "));
    // A pointer that is named after the buffer it points to stands for that buffer.
    return memory && first === name && memory.space === "global" && value.value === memory.address ? undefined : value;
  } catch (error) {
    if (memory && error instanceof UsageError) return undefined;
    throw error;
  }
}

/** `NAME`, `NAME[INDEX]` or `SPACE:ADDRESS`, then in any order an element type and a count. */
export function parseElements(
  session: DebugSession,
  [place = "", ...rest]: readonly string[],
  defaultCount: number,
): Elements {
  const count = rest.find((word) => /^\d+$/.test(word));
  const given = scalarTypes.find((type) => rest.includes(type));
  const stranger = rest.find((word) => word !== count && word !== given);
  if (stranger) throw new UsageError(`expected a count or one of ${scalarTypes.join(" ")}, not "${stranger}"`);
  const raw = /^(global|shared|local|const|param):(0x[\da-f]+|\d+)$/i.exec(place);
  if (raw) {
    const [space, address, type] = [raw[1].toLowerCase() as StateSpace, BigInt(raw[2]), given ?? "u32"];
    const nameOf = (index: number): string => `${space}:0x${(address + BigInt(index * widthOf(type))).toString(16)}`;
    return { space, address, type, count: Number(count ?? 1), nameOf };
  }
  const [, name, index] = /^([^[\]]+)(?:\[(\d+)\])?$/.exec(place) ?? [];
  if (!name) throw new UsageError("give an expression, NAME, NAME[INDEX] or SPACE:ADDRESS");
  const variable = findVariable(session, name);
  if (!variable) throw new UsageError(`there is no buffer or variable ${name}; the command variables lists them`);
  const type = given ?? variable.type ?? (variable.size % 4 === 0 ? "u32" : "u8");
  const first = Number(index ?? 0);
  const length = Math.floor(variable.size / widthOf(type));
  const left = length - first;
  if (left < Number(count ?? 1)) throw new UsageError(`${name} has only ${length} elements of ${type}`);
  return {
    space: variable.space,
    address: variable.address + BigInt(first * widthOf(type)),
    type,
    count: Number(count ?? (index === undefined ? Math.min(left, defaultCount) : 1)),
    nameOf: (offset) => `${name}[${first + offset}]`,
  };
}
