import { UsageError } from "../index.ts";

/** One to three extents. Elements lie in row-major order: the last axis varies fastest. */
export type Shape = number | readonly number[];

/** The indices from `begin` up to, but without, `end` on each of one to three axes. */
export interface Box {
  readonly begin: Shape;
  readonly end: Shape;
}

/** Kernels index with 32-bit signed integers. */
export const MAX_INDEX = 2 ** 31 - 1;

export const product = (factors: readonly number[]): number => factors.reduce((all, factor) => all * factor, 1);

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export const toThreeAxes = (axes: readonly number[], filler: number): number[] => [
  axes[0],
  axes[1] ?? filler,
  axes[2] ?? filler,
];

function axesOf(shape: Shape, least: number): number[] {
  const axes = Array.isArray(shape) ? [...shape] : [shape];
  const isIndex = (axis: number): boolean => Number.isInteger(axis) && axis >= least && axis <= MAX_INDEX;
  if (axes.length < 1 || axes.length > 3 || !axes.every(isIndex)) {
    throw new UsageError(`a shape is one to three integers from ${least} to ${MAX_INDEX}, not [${axes.join(", ")}]`);
  }
  return axes;
}

export function extentsOf(shape: Shape): number[] {
  const extents = axesOf(shape, 0);
  if (product(extents) > MAX_INDEX) {
    throw new UsageError(`the shape [${extents.join(", ")}] has more than ${MAX_INDEX} elements; split it`);
  }
  return extents;
}

export interface Domain {
  readonly origin: readonly number[];
  readonly extents: readonly number[];
}

export function domainOf(space: Shape | Box): Domain {
  if (typeof space !== "object" || space === null || !("begin" in space)) {
    const extents = extentsOf(space);
    return { origin: extents.map(() => 0), extents };
  }
  const origin = axesOf(space.begin, -MAX_INDEX);
  const end = axesOf(space.end, -MAX_INDEX);
  if (origin.length !== end.length) {
    throw new UsageError(`a box begins with ${origin.length} coordinates but ends with ${end.length}`);
  }
  return { origin, extents: extentsOf(end.map((bound, axis) => Math.max(0, bound - origin[axis]))) };
}
