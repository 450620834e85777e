/** What a program is told of its device: CUDA's limits for `sm_80`, which every device runs, and its own name and size. */
import { MAX_BLOCK_THREADS, MAX_SHARED_BYTES } from "../../ptx/types.ts";
import type { Services } from "../protocol.ts";

type Device = ReturnType<Services["describeDevice"]>;

/** What one multiprocessor holds at a time. */
export const residency = { threads: 2048, blocks: 32, sharedBytes: MAX_SHARED_BYTES } as const;

/** What a kernel may use before it asks for more. */
export const DEFAULT_SHARED_BYTES = 48 * 1024;

/** WebGPU does not tell. This is a guess from the largest allocation, and is not enforced. */
export const totalMemoryOf = ({ maxAllocationBytes }: Device): number => Math.max(2 ** 30, 4 * maxAllocationBytes);

/** The number of its `cudaDeviceAttr`, or 0 if it has none, and its value. */
type Property = readonly [attribute: number, value: number];

/** The fields of `cudaDeviceProp` that follow its name and UUID, in their order. All later ones are zero. */
// biome-ignore format: a table
export function propertiesOf(device: Device): { readonly sizes: Property[]; readonly integers: Property[] } {
  const [line, plane, volume, layers] = [131072, 65536, 16384, 2048];
  const layer = 32768;
  return {
    sizes: [
      [0, totalMemoryOf(device)], [8, DEFAULT_SHARED_BYTES], [9, 65536], // Global, shared and constant memory.
      [11, 2 ** 31 - 1], [14, 512], [51, 32], [30, 512], // The largest pitch, and alignments.
      [81, residency.sharedBytes], [97, MAX_SHARED_BYTES],
    ],
    integers: [
      [1, MAX_BLOCK_THREADS], [2, 1024], [3, 1024], [4, 64], [5, 2 ** 31 - 1], [6, 65535], [7, 65535], // Block and grid.
      [10, 32], [12, 65536], [82, 65536], // The warp, and registers.
      [13, 1_000_000], [75, 8], [76, 0], // A nominal clock in kHz, and the compute capability.
      [16, device.computeUnits], [39, residency.threads], [106, residency.blocks],
      [36, 1_000_000], [37, 256], [38, 2 ** 22], [87, 32], // Nominal: memory's clock and bus, the cache, doubles' cost.
      [19, 1], [41, 1], [83, 1], [89, 1], [95, 1], [99, 1], [115, 1], [79, 1], [80, 1], // Abilities.
      [15, 1], [40, 1], [31, 1], // Work on streams "may" overlap. Programs that use streams give up without these.
      [21, line], [69, 2 ** 28], [22, line], [23, plane], [70, line], [71, 65000], [72, 2097120], // Textures.
      [45, layer], [46, layer], [24, volume], [25, volume], [26, volume],
      [42, layer], [43, layers], [27, layer], [28, layer], [29, layers],
      [55, layer], [56, line], [57, plane], [58, volume], [59, volume], [60, volume], // Surfaces.
      [61, layer], [62, layers], [63, layer], [64, layer], [65, layers],
    ],
  };
}

export const NAME_BYTES = 256;
export const UUID_BYTES = 16;
/** `sizeof(cudaDeviceProp)`. */
export const PROPERTIES_BYTES = 776;
export const LAST_ATTRIBUTE = 134;
