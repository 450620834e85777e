import { isNode } from "./gpu.ts";

/** `queue.writeBuffer`. Dawn for Node crashes on shared memory, and takes an `ArrayBuffer` far quicker than a view. */
export function writeBuffer(device: GPUDevice, buffer: GPUBuffer, offset: number, data: ArrayBufferView): void {
  const { buffer: memory, byteOffset, byteLength } = data;
  if (memory instanceof ArrayBuffer || !isNode())
    device.queue.writeBuffer(buffer, offset, memory, byteOffset, byteLength);
  else writeBuffer(device, buffer, offset, new Uint8Array(memory, byteOffset, byteLength).slice());
}
