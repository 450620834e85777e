/** WebGPU's flags by value, as Node does not have them as globals. */
export const Usage = {
  mapRead: 1,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
  queryResolve: 512,
} as const;
export const STORAGE_USAGE = Usage.storage | Usage.copySource | Usage.copyTarget;
export const COMPUTE_STAGE = 4;
export const MAP_READ = 1;

/** Every device can bind at multiples of this. */
export const BINDING_ALIGNMENT = 256;
/** The most workgroups in one dimension of a dispatch that every device allows. */
export const MAX_WORKGROUPS = 65535;
