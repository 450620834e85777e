/** The debugger's commands that show values. */
import type { RegisterValue, SourceValue } from "../emulator/index.ts";
import { decodeElements, formatElement, widthOf } from "../launch/elements.ts";
import { UsageError } from "../runtime/errors.ts";
import { printTable, showRegister, showValue } from "./debug-display.ts";
import type { DebugSession } from "./debug-session.ts";
import { parseElements, parseValue } from "./debug-syntax.ts";

const ELEMENTS_IN_ROW = 8;

const registerNamed = (registers: readonly RegisterValue[], name: string): RegisterValue | undefined =>
  registers.find((each) => each.name === name || each.name === `%${name}`);

function printElements(session: DebugSession, words: readonly string[]): void {
  const { space, address, type, count, nameOf } = parseElements(session, words, 4 * ELEMENTS_IN_ROW);
  const values = [...decodeElements(type, session.thread.read(space, address, count * widthOf(type)))];
  for (let first = 0; first < count; first += ELEMENTS_IN_ROW) {
    const row = values.slice(first, first + ELEMENTS_IN_ROW).map((value) => formatElement(type, value));
    console.log(`${nameOf(first)} = ${row.join(" ")}`);
  }
}

export function print(session: DebugSession, words: readonly string[]): void {
  const text = words.join(" ");
  const register = text[0] === "%" ? registerNamed(session.frame.registers, text) : undefined;
  const value = register ? undefined : parseValue(session, words);
  if (register) console.log(`${text} = ${showRegister(register)}`);
  else if (value) console.log(`${text} = ${showValue(value)}`);
  else printElements(session, words);
}

export function printValues(values: readonly SourceValue[]): void {
  printTable(values.map((value) => [value.type, value.name, `= ${showValue(value)}`]));
}

export function printLocals({ sourceFrame: frame }: DebugSession): void {
  if (!frame.hasDebugInfo)
    throw new UsageError(`${frame.function} has no debug information; compile it with -G, or use registers`);
  printValues([...frame.parameters(), ...frame.locals()]);
}

/** A column of the `warp` command: its heading, then a cell for each lane. */
function laneColumn(session: DebugSession, text: string): string[] {
  const { stop, thread, frame, frameIndex, sourceFrame } = session;
  const isVariable = [...sourceFrame.parameters(), ...sourceFrame.locals()].some(({ name }) => name === text);
  const register = isVariable ? undefined : registerNamed(frame.registers, text);
  if (!register)
    return [text, ...stop.evaluateLanes(text, thread, frameIndex).map((value) => (value ? showValue(value) : ""))];
  const cells = stop.lanes(thread.warp).map((lane) => {
    const own = lane.place?.function === frame.place.function && registerNamed(lane.registers(), register.name);
    return own ? showRegister(own) : "";
  });
  return [register.name, ...cells];
}

/** Commas part expressions. Blanks are enough between plain names. */
export function printWarp(session: DebugSession, words: readonly string[]): void {
  const areNames = words.every((word) => /^%?[A-Za-z_$][\w$.]*$/.test(word));
  const columns = (areNames ? words : words.join(" ").split(",")).map((text) => laneColumn(session, text.trim()));
  const lanes = session.stop.lanes(session.thread.warp);
  const rows = lanes.map(({ lane, id, state, place }) => [lane, id.thread.join(), state, place?.pc ?? ""]);
  printTable(
    [["lane", "thread", "state", "pc"], ...rows].map((row, at) => [...row, ...columns.map((cells) => cells[at])]),
  );
}
