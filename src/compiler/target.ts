/** What the compiler may assume of a WebGPU device. */
export interface Target {
  /** The smaller of the limits on a workgroup's invocations and on its x size. */
  readonly maxInvocations: number;
  readonly maxWorkgroupBytes: number;
  readonly maxStorageBuffers: number;
  /** Room for immediates; zero where the device has none. */
  readonly immediateBytes: number;
  /** The `subgroups` feature is on and every subgroup is 32 wide. */
  readonly warpSubgroups: boolean;
  /** The language has the `subgroup_id` built-in. */
  readonly subgroupIds: boolean;
  /** `fma` rounds once. */
  readonly fusedMultiplyAdd: boolean;
  /** Storing one component of a vector leaves the others alone. WGSL does not promise it, and Metal breaks it. */
  readonly componentStores: boolean;
}

/** WebGPU's default limits with no optional feature: code for this target is right on every device. */
export const baselineTarget: Target = {
  maxInvocations: 256,
  maxWorkgroupBytes: 16384,
  maxStorageBuffers: 8,
  immediateBytes: 0,
  warpSubgroups: false,
  subgroupIds: false,
  fusedMultiplyAdd: false,
  componentStores: false,
};
