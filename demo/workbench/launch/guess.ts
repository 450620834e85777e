/** A first guess at a kernel's launch: one that stays in bounds, on inputs that would show a mistake. */
import type { ArgumentSpec, ArraySpec, LaunchSpec } from "warploom/launch";
import { titleOf } from "../../code/kernels.ts";
import { clamp, range } from "../../ui/format.ts";
import { unusedName } from "../project/project.ts";
import { elementOf, type KernelOutline, takesBuffer } from "./outline.ts";

/** Every buffer has this many elements, and the grid has no more threads. */
const ELEMENTS = 1024;
/** By the number of dimensions: the side of a cube that has at most that many elements. */
const SIDES = { 1: ELEMENTS, 2: 32, 3: 8 };
const USUAL_BLOCK_SIDES = { 1: 128, 2: 16, 3: 4 };
const DYNAMIC_SHARED_BYTES_A_THREAD = 16;

const OUTPUT_NAME = /out|res|dst|dest|sum|total|count|hist|bins/i;
const SIDE_NAME = /^(w|h|[mnk]|n[xyz])$|rows|cols|columns|width|height/i;
/** Integers that are no size, by their names. */
const smallIntegers: readonly (readonly [RegExp, number])[] = [
  [/offset|start|first|base/i, 0],
  [/stride|^step$|shift|radius|inc/i, 1],
  [/iter|rounds|steps|times|repeat/i, 10],
];

export type Buffers = Map<string, ArraySpec>;

/** A block is most often as large as its shared tile. */
function blockOf({ requiredBlock, dimensions, sharedLengths }: KernelOutline): readonly number[] {
  if (requiredBlock) return requiredBlock;
  const tile = Math.min(...sharedLengths.filter((length) => length >= 64));
  const fitting = 2 ** Math.floor(Math.log2(tile) / dimensions);
  const side = Number.isFinite(tile) ? clamp(fitting, 1, SIDES[dimensions]) : USUAL_BLOCK_SIDES[dimensions];
  return range(dimensions).map(() => side);
}

function bufferFor(kernel: KernelOutline, position: number): ArraySpec {
  const { cppType = "" } = kernel.parameters[position];
  const type = elementOf(cppType) ?? "f32";
  const length = ELEMENTS * Number(/[a-z]([234])\b/.exec(cppType)?.[1] ?? 1);
  const isAlone = kernel.parameters.filter(takesBuffer).length === 1;
  const isFirst = kernel.parameters.findIndex(takesBuffer) === position;
  const hasConstInput = kernel.parameters.some(({ cppType = "" }) => /const\*/.test(cppType));
  // What a kernel might read must vary: a sum of zeros comes out right however it is raced.
  const isOutput = !isAlone && OUTPUT_NAME.test(kernel.names[position] ?? "") && (hasConstInput || !isFirst);
  if (type === "ptr" || !kernel.readsMemory || (isOutput && !cppType.includes("const*"))) return { type, length };
  if (type === "f32" || type === "f64") return { type, length, iota: [0, 1] };
  // Small enough for any type, and to be an index.
  return { type, length, random: { seed: position + 1, min: 0, max: type.includes("f") ? 1 : 99 } };
}

function scalarFor({ parameters, names, dimensions }: KernelOutline, position: number): ArgumentSpec {
  const { cppType, type, size, isArray } = parameters[position];
  if (isArray) return { struct: range(size % 4 ? size : size / 4).map(() => (size % 4 ? { u8: 0 } : { u32: 0 })) };
  const scalar = elementOf(cppType) ?? (type.startsWith("f") ? type : `i${8 * size}`);
  if (scalar.includes("f") || size < 4) return { [scalar]: scalar.includes("f") ? 2 : 1 };
  const isMatrix = dimensions === 1 && names.filter((name) => SIDE_NAME.test(name)).length > 1;
  const small = smallIntegers.find(([pattern]) => pattern.test(names[position] ?? ""))?.[1];
  return { [scalar]: small ?? SIDES[isMatrix ? 2 : dimensions] };
}

/** A pointer gets a new buffer, which is added to `buffers`. */
export function guessArgument(kernel: KernelOutline, position: number, buffers: Buffers): ArgumentSpec {
  if (!takesBuffer(kernel.parameters[position])) return scalarFor(kernel, position);
  const buffer = unusedName(kernel.names[position] ?? `arg${position + 1}`, [...buffers.keys()]);
  buffers.set(buffer, bufferFor(kernel, position));
  return { buffer };
}

export function guessShape(kernel: KernelOutline): Pick<LaunchSpec, "grid" | "block" | "shared"> {
  const block = blockOf(kernel);
  const threads = block.reduce((a, b) => a * b);
  return {
    grid: range(kernel.dimensions).map((axis) => Math.max(1, Math.floor(SIDES[kernel.dimensions] / block[axis]))),
    block,
    shared: kernel.hasDynamicShared ? DYNAMIC_SHARED_BYTES_A_THREAD * threads : undefined,
  };
}

/** The shortest name that tells it from the others. */
export const launchNameOf = (kernel: KernelOutline, all: readonly KernelOutline[]): string =>
  all.filter((other) => titleOf(other) === titleOf(kernel)).length > 1 ? kernel.name : titleOf(kernel);

export function guessLaunch(kernel: KernelOutline, all: readonly KernelOutline[], buffers: Buffers): LaunchSpec {
  const args = kernel.parameters.map((_, position) => guessArgument(kernel, position, buffers));
  return { kernel: launchNameOf(kernel, all), ...guessShape(kernel), args };
}
