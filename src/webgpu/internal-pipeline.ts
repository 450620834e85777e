import { COMPUTE_STAGE } from "./flags.ts";
import type { Pools } from "./pools.ts";

export interface InternalPipeline {
  readonly pipeline: GPUComputePipeline;
  /** Of group 0. The others have `Pools.uniformLayout`. */
  readonly layout: GPUBindGroupLayout;
}

/** Builds one of the runtime's own shaders. They are small, so commands use them without waiting. */
export function createInternalPipeline(
  { device, uniformLayout }: Pools,
  label: string,
  code: string,
  buffers: readonly GPUBufferBindingLayout[],
  uniformGroups: number,
): InternalPipeline {
  const layout = device.createBindGroupLayout({
    entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
  });
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({
      bindGroupLayouts: [layout, ...new Array(uniformGroups).fill(uniformLayout)],
    }),
    compute: { module: device.createShaderModule({ label, code }) },
  });
  return { pipeline, layout };
}
