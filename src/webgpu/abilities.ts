/** What a WebGPU device says that it can do. */
import { MAX_ALLOCATION_BYTES } from "../ptx/addresses.ts";
import { type DeviceLimits, MAX_FILL_PATTERN_BYTES } from "../runtime/backend.ts";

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

export const MATRIX_FEATURE = "chromium-experimental-subgroup-matrix";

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
    maxFillPatternBytes: MAX_FILL_PATTERN_BYTES,
  };
}
