/** How the debugger's commands show what they find. */
import type { Breakpoint, Place, RegisterValue, SourceFrame, SourceValue } from "../emulator/index.ts";
import { formatPlace } from "../emulator/reports.ts";
import { decodeElements, formatElement } from "../launch/elements.ts";

export function printTable(rows: readonly (readonly (string | number)[])[]): void {
  const widthAt = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, `${row[column] ?? ""}`.length), 0);
  const widths = rows[0]?.map((_, column) => widthAt(column)) ?? [];
  for (const row of rows) {
    const cells = row.map((cell, column) => `${cell}`.padEnd(widths[column]));
    console.log(cells.join("  ").trimEnd());
  }
}

export const hex = (value: bigint | number): string => `0x${value.toString(16)}`;

/** Plain bits are shown as the integer and as the float that they might be. */
export function showRegister({ type, bits, value }: RegisterValue): string {
  if (type !== "b32" && type !== "b64") return type === "f32" ? formatElement("f32", value as number) : `${value}`;
  const bytes = new Uint8Array(BigUint64Array.of(bits).buffer);
  const [integer, float] = (type === "b32" ? (["i32", "f32"] as const) : (["i64", "f64"] as const)).map((as) =>
    formatElement(as, decodeElements(as, bytes)[0]),
  );
  const isLikelyFloat = Math.abs(Number(float)) > 1e-30;
  return `${integer} (${hex(bits)}${isLikelyFloat ? `, float ${float}` : ""})`;
}

export const showValue = ({ text, isLastKnown }: SourceValue): string => (isLastKnown ? `${text} (last known)` : text);

export const lineOf = ({ source, ptxLine }: Place): string =>
  source ? `${source.file}:${source.line}` : `ptx:${ptxLine}`;

export function describeBreakpoint({ id, at, line, filter: { block, thread, condition } }: Breakpoint): string {
  let where = "";
  if ("space" in at) where = `${at.on} of ${at.size} bytes at ${at.space}:${hex(at.address)}`;
  else if ("ptxLine" in at) where = `PTX line ${at.ptxLine}`;
  else if ("line" in at) where = `line ${line ?? at.line}${at.file ? ` of ${at.file}` : ""}`;
  else if ("pc" in at) where = at.pc === 0 ? `start of ${at.function}` : `pc ${at.pc} of ${at.function}`;
  const threads = `${block ? `, block ${block}` : ""}${thread ? `, thread ${thread}` : ""}`;
  let note = "";
  if ("line" in at && line !== at.line)
    note = line === undefined ? " (no code is on it or after it)" : ` (line ${at.line} has no code)`;
  return `${"space" in at ? "watchpoint" : "breakpoint"} ${id}: ${where}${threads}${condition ? `, if ${condition}` : ""}${note}`;
}

export function describeFrame(frame: SourceFrame): string[] {
  const { place, source, hasDebugInfo, isInlined } = frame;
  const parameters = frame.parameters().map(({ name, text }) => `${name} = ${text}`);
  const call = hasDebugInfo ? `${frame.function}(${parameters.join(", ")})` : frame.function;
  return [call, isInlined ? "inlined" : `pc ${place.pc}`, formatPlace({ ...place, source })];
}
