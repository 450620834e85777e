/** A program's memory has no names or types. These come from the kernel parameters that it was passed to. */
import { decodeElements } from "warploom/launch";
import type { ProgramAllocation } from "warploom/program";
import { elementOf, type KernelOutline } from "../launch/outline.ts";
import { type LaunchRecord, type ResultBuffer, rowLengthOf } from "./outcome.ts";

export function describeAllocations(
  allocations: readonly ProgramAllocation[],
  launches: readonly LaunchRecord[],
  kernels: readonly KernelOutline[],
): ResultBuffer[] {
  const uses = launches.flatMap((launch) => {
    const kernel = kernels.find(({ name }) => name === launch.kernel.replace(/\$\d+$/, ""));
    return launch.args.flatMap((pointer, position) => {
      const [name, cppType] = [kernel?.names[position], kernel?.parameters[position]?.cppType];
      return pointer === undefined ? [] : [{ launch, pointer, name, cppType }];
    });
  });
  return allocations.flatMap(({ label, address, byteLength, data }) => {
    if (!data) return [];
    const isInside = ({ pointer }: (typeof uses)[number]): boolean =>
      pointer >= address && pointer - address < byteLength;
    const lastWrite = uses.findLastIndex((use) => isInside(use) && !use.cppType?.includes("const*"));
    const use = uses[lastWrite] ?? uses.find(isInside);
    const type = elementOf(use?.cppType) ?? (byteLength % 4 === 0 ? "i32" : "u8");
    const width = use && rowLengthOf(use.launch, decodeElements(type, data).length);
    const numbered = label.replace(/ \(.*/, "");
    return [
      { name: use?.name ? `${use.name} (${numbered})` : numbered, type, bytes: data, width, interest: lastWrite },
    ];
  });
}
