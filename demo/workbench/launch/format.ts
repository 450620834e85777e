import type { LaunchFile } from "warploom/launch";

/** JSON with a line for each buffer, and for each key of a launch. */
export function formatLaunchFile(file: LaunchFile): string {
  const format = (value: unknown, indent: string): string => {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const isList = Array.isArray(value);
    const inner = `${indent}  `;
    const items = Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => `${isList ? "" : `${JSON.stringify(key)}: `}${format(item, inner)}`);
    const [open, close] = isList ? "[]" : "{}";
    const oneLine = items.join(", ");
    const isFlat = isList && value.every((item) => typeof item !== "object");
    if (isFlat || (indent && oneLine.length < 72 && !oneLine.includes("\n"))) return open + oneLine + close;
    return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
  };
  return `${format(file, "")}\n`;
}
