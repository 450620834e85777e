import type { ElementType, LaunchFile } from "warploom/launch";
import { isCalled, titleOf } from "../../code/kernels.ts";
import { elementOf, type KernelOutline } from "./outline.ts";

export const scalarTypes = ["f32", "i32", "u32", "f64", "i64", "u64", "f16", "bf16", "i16", "u16", "i8", "u8"] as const;

/** Signed and unsigned integers of one width hold the same small numbers. */
const encodingOf = (type: ElementType): string => (type === "ptr" ? "u64" : type.replace("i", "u"));

/** Arguments whose bits the kernel would take for another type's. A launch file passes them unconverted. */
export function findMismatches({ launches, buffers = {} }: LaunchFile, kernels: readonly KernelOutline[]): string[] {
  return launches.flatMap(({ kernel: called, args = [] }) => {
    const kernel = kernels.find((each) => isCalled(each, called));
    return (kernel?.parameters ?? []).flatMap(({ cppType = "", isArray }, position) => {
      const { buffer, ...scalar } = args[position] ?? {};
      const given = buffer === undefined ? scalarTypes.find((type) => type in scalar) : buffers[buffer]?.type;
      const wanted = elementOf(cppType);
      const isComparable = kernel && given && wanted && !isArray && cppType.includes("*") === (buffer !== undefined);
      // Any memory may be read as bytes.
      if (!isComparable || encodingOf(given) === encodingOf(wanted) || (buffer && wanted.endsWith("8"))) return [];
      const what =
        buffer === undefined ? `is given an ${given}` : `is given the buffer ${buffer}, which holds ${given}`;
      const parameter = kernel.names[position] ?? `Parameter ${position + 1}`;
      return `${parameter} of ${titleOf(kernel)} is declared ${cppType} and ${what}. Its bits are not converted: make it ${wanted}.`;
    });
  });
}
