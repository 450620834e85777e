import { DeviceError } from "../runtime/errors.ts";
import { whyNoAdapter } from "../webgpu/adapters.ts";
import { findGpu, importDawn } from "../webgpu/gpu.ts";

export * from "../index.ts";

/**
 * Gives Node a browser's WebGPU, from Dawn: `navigator.gpu`, `GPUBufferUsage` and the other globals. Warploom itself
 * needs none of this; it is for an application's own WebGPU code, and for libraries that expect a browser.
 */
export async function installWebGpu(): Promise<GPU> {
  const gpu = await findGpu();
  if (!gpu) throw new DeviceError(await whyNoAdapter());
  if (!("GPUBufferUsage" in globalThis)) Object.assign(globalThis, (await importDawn()).globals);
  if (!globalThis.navigator) Object.assign(globalThis, { navigator: {} });
  if (!navigator.gpu) Object.defineProperty(navigator, "gpu", { value: gpu, configurable: true });
  return gpu;
}
