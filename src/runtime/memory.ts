import { addressOf } from "../ptx/addresses.ts";
import type { Allocation } from "./backend.ts";
import { checkInteger, checkOptions } from "./checks.ts";
import type { Context } from "./context.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import type { CommandOptions, DeviceEvent } from "./event.ts";
import { type ArrayType, alignmentOfType, checkArrayType, type TypedArray } from "./host-data.ts";
import { type ByteRange, linearRange, packedBytes, spannedBytes } from "./ranges.ts";
import { References, Resource } from "./resource.ts";

/** What can be written to memory of type `T`: the same type over any kind of buffer, or raw bytes. */
export type HostData<T extends TypedArray> =
  (TypedArray & Pick<T, typeof Symbol.toStringTag>) | Uint8Array | ArrayBuffer;

/** One element, or a pattern of 1 to 128 bytes. */
export type FillValue = number | bigint | ArrayBufferView;

/** A box within an array, in elements. */
export interface RegionShape {
  readonly offset?: number;
  readonly width: number;
  readonly height?: number;
  readonly depth?: number;
  /** From one row's start to the next. By default rows touch. */
  readonly rowPitch?: number;
  /** From one slice's start to the next. By default `rowPitch * height`. */
  readonly slicePitch?: number;
}

function referencesTo(core: Core, allocation: Allocation): References {
  return new References(allocation.label, () => core.addresses.release(allocation));
}

/** Device memory that can be read, written, copied and filled: an array, an image, or a region of either. */
export class DeviceMemory<T extends TypedArray = TypedArray> extends Resource {
  /** The typed array that reading gives. */
  readonly type: ArrayType<T>;
  /** @internal */
  readonly core: Core;
  /** @internal */
  readonly range: ByteRange;

  /** @internal */
  constructor(core: Core, type: ArrayType<T>, range: ByteRange, viewOf?: References) {
    super(viewOf ?? referencesTo(core, range.allocation), viewOf !== undefined);
    this.core = core;
    this.type = type;
    this.range = range;
  }

  get context(): Context {
    return this.core.owner;
  }

  get byteLength(): number {
    return packedBytes(this.range);
  }

  /** In elements. */
  get length(): number {
    return this.byteLength / this.type.BYTES_PER_ELEMENT;
  }

  /** Reads through `context.queue`, so after all that was enqueued there. */
  read(into?: T): Promise<T> {
    return this.core.queue.read(this, { into });
  }

  /** Writes through `context.queue`. */
  write(data: HostData<T>, options?: CommandOptions): DeviceEvent {
    return this.core.queue.write(this, data, options);
  }

  /** Fills through `context.queue`. */
  fill(value: FillValue, options?: CommandOptions): DeviceEvent {
    return this.core.queue.fill(this, value, options);
  }

  /** @internal Rejects if the device then says that it had no room. */
  async whenAllocated(): Promise<void> {
    const { allocation } = this.range;
    await allocation.pending;
    if (allocation.error) throw allocation.error;
  }

  /** @internal */
  boxWithin(shape: RegionShape): DeviceMemory<T> {
    const { offset = 0, width, height = 1, depth = 1, rowPitch = width, slicePitch = rowPitch * height } = shape;
    const size = this.type.BYTES_PER_ELEMENT;
    const box = {
      allocation: this.range.allocation,
      offset: this.range.offset + checkInteger("offset", offset, 0) * size,
      width: checkInteger("width", width, 0) * size,
      height: checkInteger("height", height, 0),
      depth: checkInteger("depth", depth, 0),
      rowPitch: checkInteger("rowPitch", rowPitch, width) * size,
      slicePitch: checkInteger("slicePitch", slicePitch, rowPitch * height) * size,
    };
    const end = offset + spannedBytes(box) / size;
    if (end > this.length)
      throw new UsageError(`the region ends at element ${end}, but ${this.label} has ${this.length}`);
    const isContiguous = spannedBytes(box) === packedBytes(box);
    const range = isContiguous ? linearRange(box.allocation, box.offset, packedBytes(box)) : box;
    return new DeviceMemory(this.core, this.type, range, this.references);
  }
}

/** A typed array in device memory. As a kernel's argument it is a pointer to its first element. */
export class DeviceArray<T extends TypedArray = TypedArray> extends DeviceMemory<T> {
  /** The device pointer, to store in memory. Reading it lets every kernel that follows stored pointers reach it. */
  get address(): bigint {
    this.references.check();
    const { allocation, offset } = this.range;
    allocation.exposed = true;
    return addressOf(allocation.id, offset);
  }

  /**
   * Where it lies, for use in an application's own WebGPU commands with no copy. The buffer may hold other arrays too,
   * unless this one was allocated with a `usage`. Never destroy it.
   */
  get gpuBinding(): Required<GPUBufferBinding> {
    this.core.checkUsable();
    this.references.check();
    const { buffer, offset } = this.core.graphicsFor("gpuBinding").bindingOf(this.range.allocation);
    return { buffer, offset: offset + this.range.offset, size: this.byteLength };
  }

  /** A view of elements `begin` up to `end`. Negative indices count from the end; those out of range throw. */
  subarray(begin = 0, end = this.length): DeviceArray<T> {
    const { length } = this;
    const first = checkInteger("begin", begin < 0 ? begin + length : begin, 0, length);
    const last = checkInteger("end", end < 0 ? end + length : end, first, length);
    const size = this.type.BYTES_PER_ELEMENT;
    const range = linearRange(this.range.allocation, this.range.offset + first * size, (last - first) * size);
    return new DeviceArray(this.core, this.type, range, this.references);
  }

  /** A view of the same bytes as another type. */
  as<U extends TypedArray>(type: ArrayType<U>): DeviceArray<U> {
    checkArrayType(type);
    const { offset, width } = this.range;
    if (offset % alignmentOfType(type) !== 0 || width % type.BYTES_PER_ELEMENT !== 0) {
      throw new UsageError(`${width} bytes at offset ${offset} of ${this.label} are not whole ${type.name} elements`);
    }
    return new DeviceArray(this.core, type, this.range, this.references);
  }

  /** A view of a rectangle or box, for transfers. On the host its rows are tightly packed. */
  region(shape: RegionShape): DeviceMemory<T> {
    return this.boxWithin(checkOptions(shape, "{ width, height, rowPitch }"));
  }
}
