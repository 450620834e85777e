/** Launches, allocates and frees at length, in Node, to see whether anything piles up. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Bench } from "./devices.ts";

export interface Footprint {
  readonly heapBytes: number;
  /** Buffers, bind groups, pipelines, query sets and encoders that the runtime can still reach. */
  readonly gpuObjects: number;
  /** Buffers that have not been destroyed. */
  readonly buffers: number;
}

const LAUNCHES_PER_ARRAY = 10;
const ARRAYS_PER_ROUND = 250;

export function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}

/** Watches what is made on the device from now on. The result measures it, after collecting garbage. */
function watch(device: GPUDevice): () => Promise<Footprint> {
  let made: WeakRef<object>[] = [];
  let buffers = 0;
  const makers = [
    "createBuffer",
    "createBindGroup",
    "createShaderModule",
    "createQuerySet",
    "createCommandEncoder",
  ] as const;
  for (const name of makers) {
    const make = device[name].bind(device) as (descriptor: unknown) => GPUBuffer;
    const watched = (descriptor: unknown): GPUBuffer => {
      const object = make(descriptor);
      made.push(new WeakRef(object));
      if (name !== "createBuffer") return object;
      buffers++;
      object.destroy = function destroy(this: GPUBuffer): undefined {
        buffers--;
        Object.getPrototypeOf(this).destroy.call(this);
      };
      return object;
    };
    Object.assign(device, { [name]: watched });
  }
  return async () => {
    for (let pass = 0; pass < 3; pass++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      collectGarbage();
      made = made.filter((reference) => reference.deref());
    }
    return { heapBytes: process.memoryUsage().heapUsed, gpuObjects: made.length, buffers };
  };
}

/** The footprint after each quarter of `launches` launches, with an array allocated and freed for every ten. */
export async function soak({ context, module }: Bench, launches: number): Promise<Footprint[]> {
  const measure = watch(context.gpuDevice as GPUDevice);
  const queues = [context.queue, context.createQueue({ outOfOrder: true })];
  const footprints: Footprint[] = [];
  const rounds = Math.ceil(launches / 4 / LAUNCHES_PER_ARRAY / ARRAYS_PER_ROUND);
  for (let quarter = 0; quarter < 4; quarter++) {
    for (let round = 0; round < rounds; round++) {
      for (let index = 0; index < ARRAYS_PER_ROUND; index++) {
        using array = context.allocate(Uint32Array, index === 0 ? 2 ** 18 : 1 + ((index * 37) % 2000));
        const queue = queues[index % 2];
        for (let launch = 0; launch < LAUNCHES_PER_ARRAY; launch++) {
          queue.launch(module.kernels.mix, { grid: 1, block: 1 }, [array, array, 1, launch]);
        }
      }
      await Promise.all(queues.map((queue) => queue.finish()));
    }
    await context.whenOptimized();
    footprints.push(await measure());
  }
  return footprints;
}

/** Caches fill in the first quarter. After it, a leak of a few bytes a launch would show. */
export function isFlat([first, ...later]: readonly Footprint[]): boolean {
  return later.every(
    ({ heapBytes, gpuObjects, buffers }) =>
      heapBytes < first.heapBytes + 2 ** 20 && gpuObjects < 1.1 * first.gpuObjects + 8 && buffers <= first.buffers + 2,
  );
}
