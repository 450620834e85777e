/** What a WebGPU device can do, in the runtime's terms and in the compiler's. */
import { baselineTarget, type Target } from "../compiler/target.ts";
import { MAX_ALLOCATION_BYTES } from "../ptx/addresses.ts";
import type { DeviceLimits } from "../runtime/backend.ts";
import { probeFloats } from "./float-probe.ts";
import { findGpu } from "./gpu.ts";

/** The limits that matter to kernels, at WebGPU's defaults. */
export const defaultLimits = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxUniformBufferBindingSize: 65536,
  maxImmediateSize: 0,
};

export type Limits = Readonly<typeof defaultLimits>;

/** `baseline` keeps to the default limits, and those of compatibility mode are lower still. */
export function limitsOf({ limits }: GPUDevice, baseline: boolean): Limits {
  if (!baseline) return limits;
  const names = Object.keys(defaultLimits) as (keyof Limits)[];
  return Object.fromEntries(names.map((name) => [name, Math.min(defaultLimits[name], limits[name] ?? 0)])) as Limits;
}

/** Older browsers do not say. */
export const infoOf = (device: GPUDevice): Partial<GPUAdapterInfo> => device.adapterInfo ?? {};

export const isSoftware = (info: Partial<GPUAdapterInfo>): boolean =>
  !!info.isFallbackAdapter ||
  /swiftshader|llvmpipe|software|warp/i.test(`${info.architecture} ${info.device} ${info.description}`);

export function deviceLimits(limits: Limits, info: Partial<GPUAdapterInfo>): DeviceLimits {
  const largest = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, MAX_ALLOCATION_BYTES);
  return {
    nativeBlockThreads: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX, 1024),
    nativeSharedBytes: limits.maxComputeWorkgroupStorageSize,
    computeUnits: isSoftware(info) ? 4 : info.vendor === "nvidia" || info.vendor === "amd" ? 128 : 32,
    maxAllocationBytes: largest - (largest % 256),
  };
}

export async function targetOf(device: GPUDevice, baseline: boolean): Promise<Target> {
  const limits = limitsOf(device, baseline);
  const info = infoOf(device);
  const maxInvocations = deviceLimits(limits, info).nativeBlockThreads;
  const probed = { ...baselineTarget, maxInvocations, software: isSoftware(info), ...(await probeFloats(device)) };
  if (baseline) return probed;
  const language = (await findGpu())?.wgslLanguageFeatures;
  return {
    ...probed,
    maxWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    maxStorageBuffers: limits.maxStorageBuffersPerShaderStage,
    immediateBytes: language?.has("immediate_address_space") ? (limits.maxImmediateSize ?? 0) : 0,
    warpSubgroups: device.features.has("subgroups") && info.subgroupMinSize === 32 && info.subgroupMaxSize === 32,
    subgroupIds: language?.has("subgroup_id") ?? false,
    packedDotProducts: language?.has("packed_4x8_integer_dot_product") ?? false,
    componentStores: info.vendor === "nvidia",
  };
}
