/** What the compiler may assume of a device: what it says of itself, and what probes find that it does. */
import { baselineTarget, type Target } from "../compiler/target.ts";
import { deviceLimits, infoOf, isSoftware, limitsOf, MATRIX_FEATURE } from "./abilities.ts";
import { findGpu } from "./gpu.ts";
import { fencesHold } from "./probes/fences.ts";
import { probeFloats } from "./probes/floats.ts";
import { probeHalfArithmetic } from "./probes/half-arithmetic.ts";
import { halvesKeepTheirBits } from "./probes/halves.ts";
import { accessesKeepOrder } from "./probes/order.ts";
import {
  acceptsArrayValues,
  acceptsCompareAndSwap,
  acceptsManyVariables,
  acceptsUniformAtomicLoads,
} from "./probes/refusals.ts";
import { subgroupsActAsWarps } from "./probes/subgroups.ts";

const WARP = 32;

/** Some browsers withhold the vendor, so any name but these may stand for NVIDIA. */
const OTHER_VENDORS = /^(?:amd|apple|arm|broadcom|google|img-tec|intel|mesa|microsoft|qualcomm|samsung)$/;

/** Subgroups serve as warps where they are 32 wide, or can be asked to be, and behave as warps do. */
async function probeSubgroups(device: GPUDevice, invocations: number): Promise<"fixed" | "chosen" | undefined> {
  const { subgroupMinSize = 0, subgroupMaxSize = 0 } = infoOf(device);
  if (!device.features.has("subgroups") || subgroupMinSize > WARP || subgroupMaxSize < WARP) return undefined;
  const sizeControl = subgroupMinSize < subgroupMaxSize;
  if (sizeControl && !device.features.has("subgroup-size-control")) return undefined;
  const request = { width: WARP, sizeControl, invocations: invocations - (invocations % WARP) };
  if (!(await subgroupsActAsWarps(device, request))) return undefined;
  return sizeControl ? "chosen" : "fixed";
}

export async function probeTarget(device: GPUDevice, baseline: boolean): Promise<Target> {
  const limits = limitsOf(device, baseline);
  const { vendor = "" } = infoOf(device);
  const { nativeBlockThreads: maxInvocations, computeUnits } = deviceLimits(limits, infoOf(device));
  const optional = Promise.all([
    !baseline && acceptsUniformAtomicLoads(device),
    !baseline && vendor === "nvidia" && accessesKeepOrder(device),
  ]);
  const [
    { fusedMultiplyAdd, nanRoots, specialBits, ...floats },
    swaps,
    manyVariables,
    arrayValues,
    fences,
    subgroups,
    [uniformAtomicLoads, orderedAccesses],
  ] = await Promise.all([
    probeFloats(device),
    acceptsCompareAndSwap(device),
    acceptsManyVariables(device),
    acceptsArrayValues(device),
    fencesHold(device, 2 * computeUnits),
    baseline ? undefined : probeSubgroups(device, maxInvocations),
    optional,
  ]);
  const needs = {
    hideNegations: !OTHER_VENDORS.test(vendor),
    guardRoots: !nanRoots,
    // Fast maths may strike where the probe does not look, and Metal is known to have it.
    hideFloatBits: !specialBits || vendor === "apple",
    lockInsteadOfSwap: !swaps,
    limitVariables: !manyVariables,
    // Nobody has said just which shaders Adreno refuses.
    avoidArrayValues: !arrayValues || vendor === "qualcomm",
    refuseFences: !fences,
  };
  const workarounds = (Object.keys(needs) as (keyof typeof needs)[]).filter((name) => needs[name]);
  const probed = {
    ...baselineTarget,
    maxInvocations,
    software: isSoftware(infoOf(device)),
    fusedMultiplyAdd,
    floats,
    workarounds,
    warpSubgroups: subgroups !== undefined,
    subgroupSizeControl: subgroups === "chosen",
  };
  if (baseline) return probed;
  const language = (await findGpu())?.wgslLanguageFeatures;
  return {
    ...probed,
    maxWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    maxStorageBuffers: limits.maxStorageBuffersPerShaderStage,
    immediateBytes: language?.has("immediate_address_space") ? (limits.maxImmediateSize ?? 0) : 0,
    subgroupIds: language?.has("subgroup_id") ?? false,
    packedDotProducts: language?.has("packed_4x8_integer_dot_product") ?? false,
    halfElements: await halvesKeepTheirBits(device),
    wideExtremes: device.features.has("atomic-vec2u-min-max"),
    halfArithmetic: await probeHalfArithmetic(device),
    matrixUnits: device.features.has(MATRIX_FEATURE)
      ? await (await import("./probes/matrix-units.ts")).probeMatrixUnits(device)
      : [],
    componentStores: vendor === "nvidia",
    orderedAccesses,
    uniformAtomicLoads,
  };
}
