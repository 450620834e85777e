/** Checks the arguments of transfers, and turns them into operations. */
import { type Copy, type Fill, MAX_FILL_PATTERN_BYTES, type Read, type Write } from "./backend.ts";
import { describe } from "./checks.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import { type ArrayType, bytesIn, checkedBytes, structLayoutOf, type TypedArray } from "./host-data.ts";
import { DeviceMemory, type FillValue } from "./memory.ts";
import { type ByteRange, linearRange, packedBytes } from "./ranges.ts";

export function rangeOf(core: Core, memory: DeviceMemory): ByteRange {
  if (!(memory instanceof DeviceMemory)) throw new UsageError(`expected device memory, not ${describe(memory)}`);
  core.checkOwns(memory);
  return memory.range;
}

/** Fewer bytes than a contiguous target holds go to its start. */
function targetFor(core: Core, memory: DeviceMemory, bytes: number): ByteRange {
  const range = rangeOf(core, memory);
  if (bytes === packedBytes(range)) return range;
  if (bytes < range.width && range.width === packedBytes(range))
    return linearRange(range.allocation, range.offset, bytes);
  throw new UsageError(`${bytes} bytes do not fit the ${packedBytes(range)} of ${memory.label}`);
}

export function writeOperation(core: Core, memory: DeviceMemory, host: ArrayBufferView | ArrayBuffer): Write {
  rangeOf(core, memory);
  const data = checkedBytes(host, memory.type);
  const target = targetFor(core, memory, data.length);
  return { kind: "write", allocations: [target.allocation], target, data };
}

export function readOperation(core: Core, memory: DeviceMemory, into: TypedArray): Read {
  const source = rangeOf(core, memory);
  const data = checkedBytes(into, memory.type);
  if (data.length !== memory.byteLength) {
    throw new UsageError(
      `${memory.label} has ${memory.byteLength} bytes, and the array to read it into ${data.length}`,
    );
  }
  return { kind: "read", allocations: [source.allocation], source, data };
}

export function copyOperation(core: Core, to: DeviceMemory, from: DeviceMemory): Copy {
  const source = rangeOf(core, from);
  const target = targetFor(core, to, packedBytes(source));
  return { kind: "copy", allocations: [target.allocation, source.allocation], target, source };
}

function patternOf(type: ArrayType, value: FillValue): Uint8Array {
  if (ArrayBuffer.isView(value)) return bytesIn(value).slice();
  if (structLayoutOf(type)) {
    if (value === 0) return new Uint8Array(1);
    throw new UsageError(`structs are filled with 0 or with ${type.name}.of({ ... }), not with ${describe(value)}`);
  }
  const element = new type(1) as TypedArray & Record<0, number | bigint>;
  const isFloat = type.name.startsWith("Float");
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  if (isFloat ? typeof value === "number" : isWhole) {
    element[0] = typeof element[0] === "bigint" ? BigInt(value) : Number(value);
    const bits = 8 * type.BYTES_PER_ELEMENT;
    if (isFloat || (value >= -(2 ** (bits - 1)) && value < 2 ** bits)) return bytesIn(element);
  }
  throw new UsageError(`${describe(value)} is not an element of a ${type.name}`);
}

export function fillOperation(core: Core, memory: DeviceMemory, value: FillValue): Fill {
  const target = rangeOf(core, memory);
  const pattern = patternOf(memory.type, value);
  if (pattern.length < 1 || pattern.length > MAX_FILL_PATTERN_BYTES) {
    throw new UsageError(`a fill pattern has 1 to ${MAX_FILL_PATTERN_BYTES} bytes, not ${pattern.length}`);
  }
  return { kind: "fill", allocations: [target.allocation], target, pattern };
}
