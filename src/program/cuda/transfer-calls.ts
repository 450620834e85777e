/** `cudaMemcpy` and `cudaMemset` in all their forms. */
import type { Blocking } from "../channel.ts";
import { type Box, linearBox } from "../protocol.ts";
import { int, pointer, sizeOf, sizeT, struct, type ValueOf } from "../structs.ts";
import { check } from "./errors.ts";
import { NodeType, type Work } from "./graph.ts";
import type { Calls, Cuda } from "./state.ts";
import type { CudaArray } from "./texture-calls.ts";
import { copyWork, Direction, fillWork, type Operand } from "./transfers.ts";

export const extent = struct({ width: sizeT, height: sizeT, depth: sizeT });
export const pitchedPointer = struct({ address: pointer, pitch: sizeT, width: sizeT, height: sizeT });
const position = struct({ x: sizeT, y: sizeT, z: sizeT });
const side = struct({ array: pointer, position, pitched: pitchedPointer });
const copyParameters = struct({ from: side, to: side, extent, direction: int });

type Extent = ValueOf<typeof extent>;
type Position = ValueOf<typeof position>;

const ORIGIN: Position = { x: 0, y: 0, z: 0 };

export const linear = (address: bigint, bytes: bigint): Operand => ({ address, ...linearBox(0, sizeOf(bytes)) });
const rectangle = (width: bigint, height: bigint): Extent => ({
  width: sizeOf(width),
  height: sizeOf(height),
  depth: 1,
});

/** Widths and `x` are in bytes. */
function boxOf(size: Extent, rowPitch: number, rows: number, { x, y, z }: Position): Box {
  const slicePitch = rowPitch * Math.max(rows, size.height);
  return { ...size, offset: x + y * rowPitch + z * slicePitch, rowPitch, slicePitch };
}

export function pitched(address: bigint, pitch: number, size: Extent, rows = size.height, at = ORIGIN): Operand {
  check(size.width <= pitch, "InvalidPitchValue");
  check(size.depth <= 1 || at.y + size.height <= rows);
  return { address, ...boxOf(size, pitch, rows, at) };
}

function withinArray({ block, size: whole, texelBytes }: CudaArray, size: Extent, at: Position): Operand {
  const [rowPitch, rows, slices] = [whole.width * texelBytes, whole.height || 1, whole.depth || 1];
  check(at.x + size.width <= rowPitch && at.y + size.height <= rows && at.z + size.depth <= slices);
  check(at.x % texelBytes === 0 && size.width % texelBytes === 0);
  return { key: block.key, ...boxOf(size, rowPitch, rows, at) };
}

/** The work that a `cudaMemcpy3DParms` describes. */
export function* copy3dWork(cuda: Cuda, parameters: bigint): Blocking<Work> {
  const { from, to, extent: given, direction } = yield* cuda.take(copyParameters, parameters);
  const arrayOf = (handle: bigint): CudaArray | undefined => (handle ? cuda.state.arrays.get(handle) : undefined);
  // With an array on either side, the width is in its texels.
  const size = { ...given, width: given.width * (arrayOf(from.array || to.array)?.texelBytes ?? 1) };
  const [target, source] = [to, from].map(({ array: handle, position: at, pitched: { address, pitch, height } }) => {
    check((handle === 0n) !== (address === 0n));
    const array = arrayOf(handle);
    return array
      ? withinArray(array, size, { ...at, x: at.x * array.texelBytes })
      : pitched(address, pitch, size, height, at);
  });
  return copyWork(cuda, target, source, direction);
}

export function transferCalls(cuda: Cuda): Calls {
  const inArray = (handle: bigint, x: bigint, y: bigint, size: Extent): Operand =>
    withinArray(cuda.state.arrays.get(handle), size, { x: sizeOf(x), y: sizeOf(y), z: 0 });

  /** Bytes that run on from one row to the next. */
  function alongArray(handle: bigint, x: bigint, y: bigint, bytes: bigint): Operand {
    const { block, size, texelBytes } = cuda.state.arrays.get(handle);
    const offset = sizeOf(x) + sizeOf(y) * size.width * texelBytes;
    check(offset + sizeOf(bytes) <= block.bytes && offset % texelBytes === 0 && sizeOf(bytes) % texelBytes === 0);
    return { key: block.key, ...linearBox(offset, sizeOf(bytes)) };
  }

  function* inVariable(symbol: bigint, offset: bigint, bytes: bigint): Blocking<Operand> {
    const variable = yield* cuda.variable(symbol);
    check(sizeOf(offset) + sizeOf(bytes) <= variable.bytes);
    return linear(variable.address + offset, bytes);
  }

  const byte = (value: number): Uint8Array => Uint8Array.of(value);
  const checkDirection = (direction: number, ...allowed: number[]): void =>
    check([Direction.deviceToDevice, Direction.inferred, ...allowed].includes(direction), "InvalidMemcpyDirection");

  /** Each gives two calls: `cudaNAME`, and `cudaNAMEAsync`, which also takes a stream. */
  const works: Record<string, (...args: never[]) => Work | Blocking<Work>> = {
    Memcpy: (to: bigint, from: bigint, bytes: bigint, direction: number) =>
      copyWork(cuda, linear(to, bytes), linear(from, bytes), direction),
    MemcpyPeer(to: bigint, toDevice: number, from: bigint, fromDevice: number, bytes: bigint) {
      check(toDevice === 0 && fromDevice === 0, "InvalidDevice");
      return copyWork(cuda, linear(to, bytes), linear(from, bytes), Direction.deviceToDevice);
    },
    Memcpy2D(
      to: bigint,
      toPitch: bigint,
      from: bigint,
      fromPitch: bigint,
      width: bigint,
      height: bigint,
      direction: number,
    ) {
      const size = rectangle(width, height);
      return copyWork(cuda, pitched(to, sizeOf(toPitch), size), pitched(from, sizeOf(fromPitch), size), direction);
    },
    Memcpy3D: (parameters: bigint) => copy3dWork(cuda, parameters),
    *MemcpyToSymbol(symbol: bigint, from: bigint, bytes: bigint, offset: bigint, direction: number) {
      checkDirection(direction, Direction.hostToDevice);
      return copyWork(cuda, yield* inVariable(symbol, offset, bytes), linear(from, bytes), direction);
    },
    *MemcpyFromSymbol(to: bigint, symbol: bigint, bytes: bigint, offset: bigint, direction: number) {
      checkDirection(direction, Direction.deviceToHost);
      return copyWork(cuda, linear(to, bytes), yield* inVariable(symbol, offset, bytes), direction);
    },
    MemcpyToArray: (to: bigint, x: bigint, y: bigint, from: bigint, bytes: bigint, direction: number) =>
      copyWork(cuda, alongArray(to, x, y, bytes), linear(from, bytes), direction),
    MemcpyFromArray: (to: bigint, from: bigint, x: bigint, y: bigint, bytes: bigint, direction: number) =>
      copyWork(cuda, linear(to, bytes), alongArray(from, x, y, bytes), direction),
    Memcpy2DToArray(
      to: bigint,
      x: bigint,
      y: bigint,
      from: bigint,
      pitch: bigint,
      width: bigint,
      height: bigint,
      direction: number,
    ) {
      const size = rectangle(width, height);
      return copyWork(cuda, inArray(to, x, y, size), pitched(from, sizeOf(pitch), size), direction);
    },
    Memcpy2DFromArray(
      to: bigint,
      pitch: bigint,
      from: bigint,
      x: bigint,
      y: bigint,
      width: bigint,
      height: bigint,
      direction: number,
    ) {
      const size = rectangle(width, height);
      return copyWork(cuda, pitched(to, sizeOf(pitch), size), inArray(from, x, y, size), direction);
    },
    Memset: (to: bigint, value: number, bytes: bigint) => fillWork(cuda, linear(to, bytes), byte(value)),
    Memset2D(to: bigint, pitch: bigint, value: number, width: bigint, height: bigint) {
      // Unlike a copy, this does not say that the pitch is what is invalid.
      check(width <= pitch);
      return fillWork(cuda, pitched(to, sizeOf(pitch), rectangle(width, height)), byte(value));
    },
    *Memset3D(to: bigint, value: number, size: bigint) {
      const { address, pitch, height } = yield* cuda.take(pitchedPointer, to);
      return fillWork(cuda, pitched(address, pitch, yield* cuda.take(extent, size), height), byte(value));
    },
  };

  const calls: Calls = {
    *cudaMemcpy2DArrayToArray(
      to: bigint,
      toX: bigint,
      toY: bigint,
      from: bigint,
      x: bigint,
      y: bigint,
      width: bigint,
      height: bigint,
      direction: number,
    ) {
      const size = rectangle(width, height);
      yield* cuda.state.streams.submit(
        0n,
        copyWork(cuda, inArray(to, toX, toY, size), inArray(from, x, y, size), direction),
      );
    },
  };
  for (const [name, describe] of Object.entries(works)) {
    function* submit(args: never[], stream: bigint): Blocking<Work> {
      const described = describe(...args);
      const work = "issue" in described ? described : yield* described;
      yield* cuda.state.streams.submit(stream, work);
      return work;
    }
    calls[`cuda${name}Async`] = function* (...args) {
      yield* submit(args.slice(0, -1), args[args.length - 1]);
    };
    calls[`cuda${name}`] = function* (...args) {
      const { type } = yield* submit(args, 0n);
      const isWithinDevice = type === NodeType.fill || args[args.length - 1] === Direction.deviceToDevice;
      if (!isWithinDevice || cuda.mirrors.all.size > 0) yield* cuda.synchronizeIfSeen();
    };
  }
  return calls;
}
