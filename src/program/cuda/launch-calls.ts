/** Launches, and questions about kernels. */
import { alignUp, type Dim3, MAX_SHARED_BYTES } from "../../ptx/types.ts";
import type { Blocking } from "../channel.ts";
import type { Shape } from "../protocol.ts";
import { arrayOf, type CType, int, pointer, sizeOf, sizeT, struct, unsigned } from "../structs.ts";
import { check, fail } from "./errors.ts";
import { NodeType, type Work } from "./graph.ts";
import { deviceAddressOf } from "./memory-calls.ts";
import { residency } from "./properties.ts";
import type { Calls, Cuda, RegisteredKernel } from "./state.ts";
import { refreshTextures } from "./texture-calls.ts";

export const dim3 = arrayOf(unsigned, 3) as CType<Dim3>;
const configuration = struct({
  grid: dim3,
  block: dim3,
  shared: sizeT,
  stream: pointer,
  attributes: pointer,
  count: int,
});
/** Of a launch attribute's union, only the first integer matters here. */
const launchAttribute = struct({ id: int, gap: int, value: int, rest: arrayOf(int, 15) });
const LaunchAttribute = { cooperative: 2, clusters: 4, event: 7 } as const;
const FunctionAttribute = { maxDynamicShared: 8, carveout: 9 } as const;
const functionAttributes = struct({ sizes: arrayOf(sizeT, 3), integers: arrayOf(int, 7) });

const MAX_GRID: Dim3 = [2 ** 31 - 1, 65535, 65535];
const MAX_BLOCK: Dim3 = [1024, 1024, 64];
/** Any cooperative grid runs here. One that a large NVIDIA GPU would hold is let through, as programs assume their own. */
const GENEROUS_MULTIPROCESSORS = 148;

const volume = ([x, y, z]: Dim3): number => x * y * z;
const fits = (sizes: Dim3, limits: Dim3): boolean => sizes.every((size, axis) => size >= 1 && size <= limits[axis]);

function residentBlocks(kernel: RegisteredKernel, threads: number, shared: number): number {
  if (threads > kernel.maxBlockThreads || shared > kernel.maxDynamicSharedBytes) return 0;
  const byShared = residency.sharedBytes / (kernel.staticSharedBytes + shared);
  return Math.floor(Math.min(residency.blocks, residency.threads / alignUp(threads, 32), byShared));
}

/** Replaces the host's addresses of pinned memory, registered memory and managed variables with the device's. */
function* translatePointers(cuda: Cuda, { parameters }: RegisteredKernel, packed: Uint8Array): Blocking {
  const view = new DataView(packed.buffer);
  let start = 0;
  for (const { size, holds } of parameters) {
    for (let at = start; holds !== "number" && at + 8 <= start + size; at += 8) {
      const address = view.getBigInt64(at, true);
      // A count can look like an address within a large registered range, but hardly like its very start.
      const mirror = cuda.mirrors.find(Number(address));
      const isDoubtful = holds === "unknown" && mirror?.kind === "registered" && mirror.at !== Number(address);
      if (!isDoubtful) view.setBigInt64(at, (yield* deviceAddressOf(cuda, address)) ?? address, true);
    }
    start += size;
  }
}

function checkShape(
  { name, maxBlockThreads, maxDynamicSharedBytes }: RegisteredKernel,
  { grid, block, shared }: Shape,
): void {
  const refuse = (what: string, limit: string): never =>
    fail("InvalidValue", `${name} was given ${what}, and ${limit}`);
  if (!fits(grid, MAX_GRID)) refuse(`a grid of ${grid.join(" x ")}`, `takes 1 x 1 x 1 to ${MAX_GRID.join(" x ")}`);
  if (volume(block) > maxBlockThreads) refuse(`${volume(block)} threads a block`, `takes at most ${maxBlockThreads}`);
  if (!fits(block, MAX_BLOCK)) refuse(`a block of ${block.join(" x ")}`, `takes 1 x 1 x 1 to ${MAX_BLOCK.join(" x ")}`);
  if (shared > maxDynamicSharedBytes) {
    refuse(
      `${shared} bytes of dynamic shared memory`,
      `takes ${maxDynamicSharedBytes} unless cudaFuncSetAttribute raises that`,
    );
  }
}

/** Gives the device what the host has written to memory that both use. */
export function* beforeKernels({ shared, mirrors }: Cuda, stream: number): Blocking {
  yield* shared.beforeLaunch(stream);
  yield* mirrors.lend(stream);
}

/** The arguments are copied at once. */
export function* launchWork(cuda: Cuda, address: bigint, shape: Shape, argumentList: bigint): Blocking<Work> {
  const { memory, link } = cuda;
  const kernel = yield* cuda.kernel(address);
  const { grid, block, shared } = shape;
  checkShape(kernel, shape);
  if (shape.cooperative) {
    const units = Math.max((yield* cuda.device()).computeUnits, GENEROUS_MULTIPROCESSORS);
    check(volume(grid) <= units * residentBlocks(kernel, volume(block), shared), "CooperativeLaunchTooLarge");
  }
  const packed = new Uint8Array(kernel.parameters.reduce((sum, { size }) => sum + size, 0));
  let [slot, offset] = [argumentList, 0];
  for (const { size } of kernel.parameters) {
    packed.set(yield* memory.range(yield* cuda.take(pointer, slot), size, false), offset);
    slot += 8n;
    offset += size;
  }
  if (cuda.shared.hasPinned || cuda.mirrors.all.size > 0) yield* translatePointers(cuda, kernel, packed);
  return {
    type: NodeType.kernel,
    *issue(stream) {
      cuda.state.hasLaunched = true;
      yield* refreshTextures(cuda, stream);
      yield* beforeKernels(cuda, stream);
      yield* link.command("launch", stream, kernel.key, shape, packed);
    },
  };
}

export function launchCalls(cuda: Cuda): Calls {
  const launch = (cooperative: boolean) =>
    function* (kernel: bigint, grid: bigint, block: bigint, args: bigint, shared: bigint, stream: bigint): Blocking {
      const shape = {
        grid: yield* cuda.take(dim3, grid),
        block: yield* cuda.take(dim3, block),
        shared: sizeOf(shared),
        cooperative,
      };
      yield* cuda.state.streams.submit(stream, yield* launchWork(cuda, kernel, shape, args));
    };

  function* occupancy(result: bigint, kernel: bigint, threads: number, shared: bigint): Blocking {
    check(threads > 0);
    yield* cuda.give(int, result, residentBlocks(yield* cuda.kernel(kernel), threads, sizeOf(shared)));
  }

  function* prefer(kernel: bigint): Blocking {
    yield* cuda.kernel(kernel);
  }

  return {
    cudaLaunchKernel: launch(false),
    cudaLaunchCooperativeKernel: launch(true),
    *cudaLaunchKernelExC(address: bigint, kernel: bigint, args: bigint) {
      const { grid, block, shared, stream, attributes, count } = yield* cuda.take(configuration, address);
      const list = count > 0 ? yield* cuda.take(arrayOf(launchAttribute, count), attributes) : [];
      check(!list.some(({ id }) => id === LaunchAttribute.clusters || id === LaunchAttribute.event), "NotSupported");
      const cooperative = list.some(({ id, value }) => id === LaunchAttribute.cooperative && value !== 0);
      yield* cuda.state.streams.submit(
        stream,
        yield* launchWork(cuda, kernel, { grid, block, shared, cooperative }, args),
      );
    },
    *cudaFuncGetAttributes(result: bigint, address: bigint) {
      const { staticSharedBytes, maxBlockThreads, maxDynamicSharedBytes } = yield* cuda.kernel(address);
      // Registers are the driver's business. 32 a thread limit no occupancy.
      const [registers, architecture, defaultCarveout] = [32, 80, -1];
      yield* cuda.give(functionAttributes, result, {
        sizes: [staticSharedBytes, 0, 0],
        integers: [maxBlockThreads, registers, architecture, architecture, 0, maxDynamicSharedBytes, defaultCarveout],
      });
    },
    *cudaFuncSetAttribute(address: bigint, attribute: number, value: number) {
      const kernel = yield* cuda.kernel(address);
      if (attribute === FunctionAttribute.carveout) return check(value >= -1 && value <= 100);
      if (attribute !== FunctionAttribute.maxDynamicShared) fail("NotSupported");
      check(value >= 0 && kernel.staticSharedBytes + value <= MAX_SHARED_BYTES);
      kernel.maxDynamicSharedBytes = value;
    },
    cudaFuncSetCacheConfig: prefer,
    cudaFuncSetSharedMemConfig: prefer,
    cudaOccupancyMaxActiveBlocksPerMultiprocessor: occupancy,
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: occupancy,
  };
}
