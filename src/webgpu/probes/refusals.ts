/** Shaders that some implementations refuse to build. They are never run. */
import { buildProbe } from "./run.ts";

const swaps = `@group(0) @binding(0) var<storage, read_write> cells: array<atomic<u32>>;
var<workgroup> cell: atomic<u32>;
@compute @workgroup_size(1) fn main() {
  let attempt = atomicCompareExchangeWeak(&cell, 0u, atomicCompareExchangeWeak(&cells[0], 0u, 1u).old_value);
  if (attempt.exchanged) { atomicStore(&cells[1], attempt.old_value); }
}`;

/** One word more than the 8,192 bytes that WGSL promises a function. */
const manyVariables = "@compute @workgroup_size(1) fn main() { var words: array<u32, 2049>; }";

const arrayValues = `@group(0) @binding(0) var<storage, read_write> word: u32;
@compute @workgroup_size(1) fn main() { var words = array(word, 2u, 3u, 5u); word = words[word % 4u]; }`;

const uniformAtomicLoads = `var<workgroup> cell: atomic<u32>;
@compute @workgroup_size(1) fn main() { atomicStore(&cell, workgroupUniformLoad(&cell) + 1u); }`;

const accepts = (device: GPUDevice, code: string): Promise<boolean> =>
  buildProbe(device, code).then(
    () => true,
    () => false,
  );

export const acceptsCompareAndSwap = (device: GPUDevice): Promise<boolean> => accepts(device, swaps);
export const acceptsArrayValues = (device: GPUDevice): Promise<boolean> => accepts(device, arrayValues);
export const acceptsUniformAtomicLoads = (device: GPUDevice): Promise<boolean> => accepts(device, uniformAtomicLoads);
export const acceptsManyVariables = (device: GPUDevice): Promise<boolean> => accepts(device, manyVariables);
