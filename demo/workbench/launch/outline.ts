/** What a kernel's code says about how it is meant to be launched. */
import type { ElementType } from "warploom/launch";
import { type KernelSummary, parameterNames } from "../../code/kernels.ts";
import { withoutComments } from "../project/project.ts";

export type Parameter = KernelSummary["parameters"][number];

export interface KernelOutline extends KernelSummary {
  /** Its parameters' names in the CUDA, or none. */
  readonly names: readonly string[];
  /** How many axes of the grid it looks at. */
  readonly dimensions: 1 | 2 | 3;
  readonly hasDynamicShared: boolean;
  /** The number of elements in each of its `__shared__` arrays that has a size. */
  readonly sharedLengths: readonly number[];
  readonly readsMemory: boolean;
}

const SHARED_ARRAY = /\.shared\s+(?:\.align\s+(\d+)\s+)?\.[a-z](\d+)\s+([\w$]+)\s*\[(\d*)\]/g;

export function outlineOf(kernel: KernelSummary, ptx: string, cuda: string): KernelOutline {
  const entry = [...ptx.matchAll(/\.entry\s+([\w$]+)/g)].find(([, name]) => name === kernel.name);
  const end = ptx.indexOf("\n}", entry?.index);
  const body = ptx.slice(entry?.index, end < 0 ? undefined : end);
  const words = new Set(body.match(/[\w$]+/g));
  const arrays = [...ptx.matchAll(SHARED_ARRAY)].filter(([, , , name]) => words.has(name));
  const uses = (axis: string): boolean => body.includes(`%tid.${axis}`) || body.includes(`%ctaid.${axis}`);
  return {
    ...kernel,
    names: parameterNames(kernel, withoutComments(cuda)),
    dimensions: uses("z") ? 3 : uses("y") ? 2 : 1,
    hasDynamicShared: arrays.some(([, , , , length]) => length === ""),
    sharedLengths: arrays
      .filter(([, , , , length]) => length !== "")
      // Compilers declare every array as bytes, aligned for its elements.
      .map(([, align = 1, bits, , length]) => Number(length) / (bits === "8" ? Number(align) : 1)),
    readsMemory: /\bld\.(?!param|shared|local|const)/.test(body),
  };
}

const cppTypes: readonly (readonly [RegExp, ElementType])[] = [
  [/\*.*\*/, "ptr"],
  [/^double[1-4]?\b/, "f64"],
  [/^float[1-4]?\b/, "f32"],
  [/^__half/, "f16"],
  [/bfloat16/, "bf16"],
  [/^(unsigned |u)char[1-4]?\b|^bool\b/, "u8"],
  [/^(signed )?char[1-4]?\b/, "i8"],
  [/^(unsigned |u)short[1-4]?\b/, "u16"],
  [/^short[1-4]?\b/, "i16"],
  [/^(unsigned |u)long(long)?[1-4]?\b/, "u64"],
  [/^long(long)?[1-4]?\b/, "i64"],
  [/^(unsigned |u)int[1-4]?\b/, "u32"],
  [/^int[1-4]?\b/, "i32"],
];

/** What a C++ type is, points to, or is a vector of. */
export const elementOf = (cppType = ""): ElementType | undefined =>
  cppTypes.find(([pattern]) => pattern.test(cppType))?.[1];

export const takesBuffer = ({ cppType, isPointer, isArray, size, type }: Parameter): boolean =>
  cppType
    ? /\*( ?(const|restrict|__restrict))*$/.test(cppType)
    : isPointer || (size === 8 && !isArray && type !== "f64");
