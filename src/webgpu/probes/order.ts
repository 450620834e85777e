import wgsl from "../../../shaders/probe-order.wgsl?raw";
import { buildProbe, runProbe } from "./run.ts";

const THREADS = 256;
const WORKGROUPS = 64;

/**
 * Whether a workgroup barrier orders storage buffers too, and a subgroup's accesses keep their order. NVIDIA's hardware
 * does both for CUDA. This looks for a shader compiler that undoes it, on subgroups of 32.
 */
export async function accessesKeepOrder(device: GPUDevice): Promise<boolean> {
  const code = `enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n${wgsl}`;
  const pipeline = await buildProbe(device, code).catch(() => undefined);
  if (!pipeline) return false;
  const data = new Uint32Array(2 + THREADS * WORKGROUPS);
  const [, stale] = new Uint32Array(await runProbe(device, pipeline, data.buffer, WORKGROUPS));
  return stale === 0;
}
