import { capturing } from "../error-scopes.ts";
import { MAP_READ, STORAGE_USAGE, Usage } from "../flags.ts";

/** Rejects if the device refuses the shader. The application's own error handlers never hear of that. */
export function buildProbe(device: GPUDevice, code: string): Promise<GPUComputePipeline> {
  const [pipeline] = capturing(device, ["validation", "internal"], () =>
    device.createComputePipelineAsync({
      label: "probe",
      layout: "auto",
      compute: { module: device.createShaderModule({ label: "probe", code }) },
    }),
  );
  return pipeline;
}

/** Dispatches a pipeline whose one binding starts as `data`, and gives what it leaves there. */
export async function runProbe(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  data: ArrayBuffer,
  workgroups = 1,
): Promise<ArrayBuffer> {
  const size = data.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE_USAGE });
  const readable = device.createBuffer({ size, usage: Usage.mapRead | Usage.copyTarget });
  try {
    device.queue.writeBuffer(buffer, 0, data);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const entries = [{ binding: 0, resource: { buffer } }];
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(workgroups);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(MAP_READ);
    return readable.getMappedRange().slice(0);
  } finally {
    buffer.destroy();
    readable.destroy();
  }
}
