/** A `{ struct }` list has no names and no vectors. These checks hold it to a layout, or to what the kernel loads. */
import { elementOf, isArrayLayout, isStructLayout, type Layout, rivalsOf, sizeOf } from "../ptx/layouts/layouts.ts";
import { isScalarName, type ScalarName } from "../ptx/scalars.ts";
import { alignUp } from "../ptx/types.ts";
import { UsageError } from "./errors.ts";
import type { Load } from "./parameters.ts";

/** Where a typed scalar or a pointer was put. */
export interface Placed {
  readonly offset: number;
  readonly type: ScalarName;
}

/** The path to the first part of a layout that got no value, or one of another type. Padding may hold anything. */
function firstWrongPart(layout: Layout, offset: number, placed: readonly Placed[]): string | undefined {
  let parts: readonly (readonly [step: string, layout: Layout, offset: number])[];
  if (isArrayLayout(layout)) {
    const stride = sizeOf(layout.array);
    parts = Array.from({ length: layout.length }, (_, index) => [`[${index}]`, layout.array, index * stride]);
  } else if (isStructLayout(layout)) {
    // Bit-fields and the members of unions can be given in too many ways to be checked.
    const plain = layout.fields.filter((field) => !field.bitField && rivalsOf(field, layout).length === 0);
    parts = plain.map((field) => [`.${field.name}`, field.layout, field.offset]);
  } else {
    const isFloat = isScalarName(layout) && layout.includes("f");
    const suits = ({ offset: at, type }: Placed): boolean =>
      type.includes("f")
        ? at === offset && type === layout
        : (!isFloat || sizeOf(layout) === 2) && at <= offset && offset + sizeOf(layout) <= at + sizeOf(type);
    return placed.some(suits) ? undefined : "";
  }
  for (const [step, part, at] of parts) {
    const rest = firstWrongPart(part, offset + at, placed);
    if (rest !== undefined) return step + rest;
  }
  return undefined;
}

export function checkPlaced(name: string, layout: Layout, offset: number, placed: readonly Placed[]): void {
  const path = firstWrongPart(layout, offset, placed);
  if (path === undefined) return;
  const remedy = isStructLayout(elementOf(layout)) ? "an object with the struct's fields" : "a plain value";
  throw new UsageError(`this gives ${name}${path} no value of its type; pass ${remedy} instead`);
}

/** Where the alignment of a vector would have put a nested struct's scalars, if they look like one. */
export function vectorOffsetOf(placed: readonly Placed[], start: number): number | undefined {
  if ((placed.length !== 2 && placed.length !== 4) || placed.some(({ type }) => type !== placed[0].type))
    return undefined;
  return start + alignUp(placed[0].offset - start, Math.min(placed.length * sizeOf(placed[0].type), 16));
}

/**
 * Without a layout, a vector in a list gives itself away only so: the kernel ignores the bytes that its alignment would
 * have skipped, and uses others that the list left empty.
 */
export function checkGap(from: number, to: number, placed: readonly Placed[], loads: readonly Load[]): void {
  const touches = (load: Load, first: number, end: number): boolean =>
    load.offset < end && first < load.offset + load.size;
  const isEmpty = (load: Load): boolean =>
    !placed.some(({ offset, type }) => touches(load, offset, offset + sizeOf(type)));
  if (loads.some((load) => touches(load, from, to)) || !loads.some((load) => load.offset >= to && isEmpty(load)))
    return;
  throw new UsageError(
    "the kernel reads bytes that the list leaves empty, so a nested struct seems to be a vector such as float2, which " +
      "is aligned further; compile with `layouts`, or declare the struct with defineStruct",
  );
}
