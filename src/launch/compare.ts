import { decodeElements, type Elements, type FloatType, floatBits, formatElement, isFloat } from "./elements.ts";
import { type ElementType, type LaunchFile, own, type Results, type Tolerance } from "./format.ts";

function isClose(type: FloatType, got: number, want: number, { rtol, atol, ulp }: Tolerance): boolean {
  if (!Number.isFinite(got) || !Number.isFinite(want)) return false;
  const hasBound = rtol !== undefined || atol !== undefined;
  if (hasBound && Math.abs(got - want) <= (atol ?? 0) + (rtol ?? 0) * Math.abs(want)) return true;
  if (ulp === undefined) return false;
  // Values of opposite signs are never near: their bit patterns differ in the top bit.
  return got === want || Math.abs(Number(floatBits(type, got) - floatBits(type, want))) <= ulp;
}

/** Describes the differences between two arrays that the tolerance does not allow, if there are any. */
export function compareArrays(
  type: ElementType,
  gotBytes: Uint8Array,
  wantBytes: Uint8Array,
  tolerance: Tolerance,
): string | undefined {
  if (gotBytes.length !== wantBytes.length) return `${gotBytes.length} bytes, expected ${wantBytes.length}`;
  const [got, want] = [gotBytes, wantBytes].map((bytes): Elements => {
    const elements = decodeElements(type, bytes);
    return tolerance.sorted ? elements.slice().sort() : elements;
  });
  const floatType = isFloat(type) ? type : undefined;
  let count = 0;
  let first = 0;
  for (let i = 0; i < got.length; i++) {
    const a = got[i];
    const b = want[i];
    // Object.is tells the zeros apart and holds all NaNs equal, which is the rule for floats.
    if ((a === b && a !== 0) || Object.is(a, b)) continue;
    if (floatType && isClose(floatType, a as number, b as number, tolerance)) continue;
    if (count++ === 0) first = i;
  }
  if (count === 0) return undefined;
  const [found, expected] = [got, want].map((elements) => formatElement(type, elements[first]));
  return `${count} of ${got.length} differ, first [${first}] = ${found}, expected ${expected}`;
}

function comparePrinted(order: "ordered" | "unordered", gotText: string, wantText: string): string | undefined {
  const [got, want] = [gotText, wantText].map((text) => {
    const lines = text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
    return order === "unordered" ? lines.sort() : lines;
  });
  const first = (got.length > want.length ? got : want).findIndex((_, index) => got[index] !== want[index]);
  if (first < 0) return undefined;
  const [gotLine, wantLine] = [got[first], want[first]].map((line) => JSON.stringify(line) ?? "nothing");
  return `${order === "unordered" ? "sorted " : ""}line ${first + 1} is ${gotLine}, expected ${wantLine}`;
}

/** One line for each checked buffer that differs beyond its tolerance, and one if the printed text does. */
export function compareResults(file: LaunchFile, got: Results, want: Results): string[] {
  const differences = Object.entries(file.check ?? {}).flatMap(([name, tolerance]) => {
    const [type, gotBytes, wantBytes] = [own(file.buffers, name)?.type, got.buffers.get(name), want.buffers.get(name)];
    if (!type || !gotBytes || !wantBytes) return `${name}: is missing from the ${gotBytes ? "expected " : ""}results`;
    const difference = compareArrays(type, gotBytes, wantBytes, tolerance);
    return difference ? `${name}: ${difference}` : [];
  });
  const printed = file.stdout && comparePrinted(file.stdout, got.stdout, want.stdout);
  return printed ? [...differences, `printf: ${printed}`] : differences;
}
