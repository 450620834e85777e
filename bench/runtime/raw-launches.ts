/** The cheapest ways to launch a small kernel with a new argument each time, in WebGPU alone. */
import { COMPUTE_STAGE, STORAGE_USAGE, Usage } from "../../src/webgpu/flags.ts";

const MAX_BATCH = 1024;
const STRIDE_WORDS = 64;

const saxpy = (space: string): string => `
  struct Arguments { n: u32, a: f32 }
  ${space} arguments: Arguments;
  @group(0) @binding(0) var<storage, read> x: array<f32>;
  @group(0) @binding(1) var<storage, read_write> y: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arguments.n) { y[id.x] = arguments.a * x[id.x] + y[id.x]; }
  }`;

/** Gives a function that runs `count` launches, `batch` to a submit, and resolves when they have ended. */
export function rawLauncher(
  device: GPUDevice,
  useImmediates: boolean,
): (count: number, batch: number) => Promise<unknown> {
  const layoutOf = (...buffers: GPUBufferBindingLayout[]): GPUBindGroupLayout =>
    device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
    });
  const groupOf = (layout: GPUBindGroupLayout, ...resources: GPUBufferBinding[]): GPUBindGroup =>
    device.createBindGroup({ layout, entries: resources.map((resource, binding) => ({ binding, resource })) });
  const layouts = [
    layoutOf({ type: "read-only-storage" }, { type: "storage" }),
    layoutOf({ type: "uniform", hasDynamicOffset: true }),
  ];
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout(
      useImmediates ? { bindGroupLayouts: [layouts[0]], immediateSize: 8 } : { bindGroupLayouts: layouts },
    ),
    compute: {
      module: device.createShaderModule({
        code: saxpy(useImmediates ? "var<immediate>" : "@group(1) @binding(0) var<uniform>"),
      }),
    },
  });
  const array = (): GPUBufferBinding => ({ buffer: device.createBuffer({ size: 256, usage: STORAGE_USAGE }) });
  const words = new Uint32Array(MAX_BATCH * STRIDE_WORDS).fill(64);
  const floats = new Float32Array(words.buffer);
  const immediates = words.buffer.slice(0, 8);
  const immediateFloats = new Float32Array(immediates);
  const uniforms = device.createBuffer({ size: words.byteLength, usage: Usage.uniform | Usage.copyTarget });
  const [arrays, argumentGroup] = [
    groupOf(layouts[0], array(), array()),
    groupOf(layouts[1], { buffer: uniforms, size: 16 }),
  ];
  const offset = new Uint32Array(1);

  return (count, batch) => {
    for (let first = 0; first < count; first += batch) {
      const length = Math.min(batch, count - first);
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, arrays);
      for (let index = 0; index < length; index++) {
        if (useImmediates) immediateFloats[1] = (first + index) % 3;
        else floats[index * STRIDE_WORDS + 1] = (first + index) % 3;
        offset[0] = 4 * STRIDE_WORDS * index;
        if (useImmediates) pass.setImmediates(0, immediates);
        else pass.setBindGroup(1, argumentGroup, offset, 0, 1);
        pass.dispatchWorkgroups(1);
      }
      pass.end();
      if (!useImmediates) device.queue.writeBuffer(uniforms, 0, words.buffer, 0, 4 * length * STRIDE_WORDS);
      device.queue.submit([encoder.finish()]);
    }
    return device.queue.onSubmittedWorkDone();
  };
}
