/** Checks a launch's arguments against what its shader took for granted about them. */
import type { ArgumentInteger, Shader } from "../compiler/plan.ts";
import type { Launch } from "../runtime/backend.ts";
import type { GpuAllocation } from "./allocation.ts";

/** No allocation is this large. */
const FAR = 2 ** 31;
/** Arrays that count from one, and tiles with a halo, are passed by a pointer at most this far outside. */
const NEAR = 2 ** 20;

const magnitudeOf = (parameters: Uint32Array, { offset, bytes }: ArgumentInteger): number => {
  const low = parameters[offset / 4] ?? 0;
  return Math.abs(bytes === 4 ? low | 0 : (parameters[offset / 4 + 1] | 0) * 2 ** 32 + low);
};

/** Whether an argument can lead outside the array to which the shader ties it. */
export function leavesItsArray(
  { premises, words }: Shader,
  { parameters, pointerOffsets, allocations }: Launch,
): boolean {
  if (allocations.some((allocation) => (allocation as GpuAllocation).hasStoredDistance)) return true;
  for (const { scale, factors } of premises.terms) {
    let product = scale;
    for (const factor of factors) product *= magnitudeOf(parameters, factor);
    if (product >= FAR) return true;
  }
  for (const offset of premises.pointers) {
    const start = parameters[offset / 4] | 0;
    const bytes = allocations[pointerOffsets.indexOf(offset)]?.bytes ?? FAR;
    if (start < -NEAR || start > bytes + NEAR) return true;
    // Before its allocation, a pointer's high word is not the allocation's id.
    if (start < 0 && words.some((word) => word.kind === "argument" && word.offset === offset + 4)) return true;
  }
  return false;
}
