/** The one device: its properties, limits and preferences, and waiting for it. */
import type { Blocking } from "../channel.ts";
import type { Limit } from "../protocol.ts";
import { arrayOf, int, sizeOf, sizeT } from "../structs.ts";
import { check, fail } from "./errors.ts";
import { LAST_ATTRIBUTE, NAME_BYTES, PROPERTIES_BYTES, propertiesOf, UUID_BYTES } from "./properties.ts";
import type { Calls, Cuda } from "./state.ts";

const VERSION = 12040;
const MAP_HOST = 8;
const DEVICE_FLAGS = 0xff;

/** In the order of `cudaLimit`. Those with no `setting` concern what the device lacks, or are hints. */
const limits: readonly { readonly initial: number; readonly setting?: Limit; readonly maximum?: number }[] = [
  { initial: 1024, setting: "stackBytes", maximum: 2 ** 19 },
  { initial: 2 ** 20, setting: "logBytes", maximum: 2 ** 26 },
  { initial: 2 ** 23, setting: "heapBytes", maximum: 2 ** 31 - 256 },
  { initial: 2 },
  { initial: 2048 },
  { initial: 64 },
  { initial: 0 },
];

const checkDevice = (device: number): void => check(device === 0, "InvalidDevice");

export function deviceCalls(cuda: Cuda): Calls {
  const { memory } = cuda;
  const limitValues = limits.map(({ initial }) => initial);
  const preferences = { flags: 0, cache: 0, banks: 1 };
  const usesHeap = (): boolean => cuda.code.some(({ ptx }) => /\bmalloc\b/.test(ptx));

  function* giveText(result: bigint, room: number, text: string): Blocking {
    check(result !== 0n && room > 0);
    new TextEncoder().encodeInto(text, (yield* memory.range(result, room, true)).fill(0).subarray(0, room - 1));
  }

  function* synchronize(): Blocking {
    cuda.state.streams.checkNoCapture(false);
    yield* cuda.synchronize();
  }

  function* reset(): Blocking {
    yield* cuda.link.wait();
    cuda.link.sticky = undefined;
    yield* cuda.synchronize();
    yield* cuda.reset();
  }

  return {
    cudaGetDeviceCount: (result: bigint) => cuda.give(int, result, 1),
    cudaGetDevice: (result: bigint) => cuda.give(int, result, 0),
    cudaChooseDevice: (result: bigint) => cuda.give(int, result, 0),
    cudaSetDevice: checkDevice,
    cudaDriverGetVersion: (result: bigint) => cuda.give(int, result, VERSION),
    cudaRuntimeGetVersion: (result: bigint) => cuda.give(int, result, VERSION),
    *cudaGetDeviceProperties(result: bigint, ordinal: number) {
      checkDevice(ordinal);
      const device = yield* cuda.device();
      const { sizes, integers } = propertiesOf(device);
      yield* giveText(result, PROPERTIES_BYTES, "");
      yield* giveText(result, NAME_BYTES, device.name);
      let at = result + BigInt(NAME_BYTES + UUID_BYTES);
      for (const [type, fields] of [
        [sizeT, sizes],
        [int, integers],
      ] as const) {
        yield* memory.write(
          arrayOf(type, fields.length),
          at,
          fields.map(([, value]) => value),
        );
        at += BigInt(fields.length * type.size);
      }
    },
    *cudaDeviceGetAttribute(result: bigint, attribute: number, device: number) {
      checkDevice(device);
      check(attribute > 0 && attribute <= LAST_ATTRIBUTE);
      const { sizes, integers } = propertiesOf(yield* cuda.device());
      yield* cuda.give(int, result, [...sizes, ...integers].find(([each]) => each === attribute)?.[1] ?? 0);
    },
    *cudaDeviceGetPCIBusId(result: bigint, room: number, device: number) {
      checkDevice(device);
      yield* giveText(result, room, "0000:00:00.0");
    },
    *cudaDeviceGetStreamPriorityRange(least: bigint, greatest: bigint) {
      yield* cuda.offer(int, least, 0);
      yield* cuda.offer(int, greatest, 0);
    },
    *cudaDeviceCanAccessPeer(result: bigint, device: number, peer: number) {
      checkDevice(device | peer);
      yield* cuda.give(int, result, 0);
    },
    cudaDeviceEnablePeerAccess: () => fail("InvalidDevice"),
    cudaDeviceDisablePeerAccess: () => fail("InvalidDevice"),

    cudaDeviceSynchronize: synchronize,
    cudaThreadSynchronize: synchronize,
    cudaDeviceReset: reset,
    cudaThreadExit: reset,

    *cudaDeviceSetLimit(limit: number, value: bigint) {
      const { setting, maximum = Infinity } = limits[limit] ?? fail("InvalidValue");
      const bytes = sizeOf(value);
      check(bytes <= maximum && !(setting === "heapBytes" && cuda.state.hasLaunched && usesHeap()));
      if (setting) check(yield* cuda.channel.call("raiseLimit", setting, bytes), "UnsupportedLimit");
      limitValues[limit] = bytes;
    },
    cudaDeviceGetLimit: (result: bigint, limit: number) =>
      cuda.give(sizeT, result, limitValues[limit] ?? fail("InvalidValue")),

    // These are preferences, which CUDA may ignore too.
    cudaSetDeviceFlags(flags: number) {
      check((flags & ~DEVICE_FLAGS) === 0);
      preferences.flags = flags;
    },
    cudaGetDeviceFlags: (result: bigint) => cuda.give(int, result, preferences.flags | MAP_HOST),
    cudaDeviceSetCacheConfig(preference: number) {
      preferences.cache = preference;
    },
    cudaDeviceGetCacheConfig: (result: bigint) => cuda.give(int, result, preferences.cache),
    cudaDeviceSetSharedMemConfig() {},
    cudaDeviceGetSharedMemConfig: (result: bigint) => cuda.give(int, result, preferences.banks),
    cudaCtxResetPersistingL2Cache() {},
    // CUDA's do nothing either, unless a profiler is attached.
    cudaProfilerStart() {},
    cudaProfilerStop() {},
  };
}
