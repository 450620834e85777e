/** Checks a launch's arguments against the kernel's parameters, and packs them. */
import { alignUp } from "../ptx/types.ts";
import type { Allocation } from "./backend.ts";
import type { Core } from "./core.ts";
import { LaunchError, UsageError } from "./errors.ts";
import { bytesIn, describe } from "./host-data.ts";
import { DeviceImage, Texture } from "./image.ts";
import { DeviceArray, type DeviceMemory } from "./memory.ts";
import type { Signature, Slot } from "./parameters.ts";
import { type ScalarName, scalarBytes, storeScalar } from "./scalars.ts";

/** A scalar with its type spelled out, such as `{ f32: 2 }` or `{ u64: 7n }`. */
export type TypedScalar = { [Name in ScalarName]: { readonly [Key in Name]: number | bigint } }[ScalarName];

/** A struct passed by value: fields at their natural alignment, zero-padded to the parameter's size. */
export interface Struct {
  readonly struct: readonly StructField[];
}

export type StructField = TypedScalar | Struct | DeviceArray | DeviceImage | Texture | null;

/** A typed array or `ArrayBuffer` gives a struct's bytes. */
export type KernelArgument = number | bigint | boolean | StructField | ArrayBufferView | ArrayBuffer;

export interface PackedArguments {
  readonly parameters: Uint32Array;
  readonly allocations: Allocation[];
  readonly pointerOffsets: number[];
}

const isPointer = (value: unknown): value is DeviceArray | DeviceImage | Texture | null =>
  value instanceof DeviceArray || value === null || value instanceof Texture || value instanceof DeviceImage;

const isStruct = (value: unknown): value is Struct => Array.isArray((value as Struct | undefined)?.struct);

function typedScalar(value: unknown): [ScalarName, unknown] {
  const entries = typeof value === "object" && value ? Object.entries(value) : [];
  if (entries.length === 1 && Object.hasOwn(scalarBytes, entries[0][0])) return entries[0] as [ScalarName, unknown];
  throw new UsageError(
    `${describe(value)} cannot be passed here; use a device array, or a typed scalar such as { i32: 1 }`,
  );
}

function alignmentOf(field: unknown): number {
  if (isPointer(field)) return 8;
  return isStruct(field) ? Math.max(1, ...field.struct.map(alignmentOf)) : scalarBytes[typedScalar(field)[0]];
}

/** One for each kernel. It packs into the same scratch every time, so that a launch allocates little. */
export class ArgumentPacker {
  readonly #words: Uint32Array;
  readonly #view: DataView;
  #allocations: Allocation[] = [];
  #pointerOffsets: number[] = [];

  constructor(
    private readonly core: Core,
    private readonly kernelName: string,
    private readonly signature: Signature,
  ) {
    this.#words = new Uint32Array(signature.words);
    this.#view = new DataView(this.#words.buffer);
  }

  pack(args: readonly KernelArgument[]): PackedArguments {
    const { slots } = this.signature;
    if (!Array.isArray(args) || args.length !== slots.length) {
      const types = slots.map(({ type, isArray, size }) => (isArray ? `struct of ${size} bytes` : type)).join(", ");
      const given = Array.isArray(args) ? args.length : describe(args);
      throw new LaunchError(`${this.kernelName} takes ${slots.length} arguments (${types}), not ${given}`);
    }
    this.#words.fill(0);
    this.#allocations = [];
    this.#pointerOffsets = [];
    let index = 0;
    try {
      for (; index < slots.length; index++) this.#argument(slots[index], args[index]);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const { name, type } = slots[index];
      throw new LaunchError(`argument ${index} of ${this.kernelName} (${name}: ${type}): ${error.message}`);
    }
    return { parameters: this.#words.slice(), allocations: this.#allocations, pointerOffsets: this.#pointerOffsets };
  }

  #argument(slot: Slot, value: KernelArgument): void {
    const { offset, size } = slot;
    if (slot.minimumBytes !== undefined) this.#storageBinding(offset, slot.minimumBytes, value);
    else if (typeof value === "number" || typeof value === "bigint") this.#number(slot, value);
    else if (typeof value === "boolean") this.#number(slot, Number(value));
    else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) this.#rawBytes(slot, bytesIn(value));
    else if (isPointer(value) && slot.numberType?.includes("f") && slot.type.includes("f")) {
      throw new UsageError(`expected a number, not ${describe(value)}`);
    } else {
      const end = this.#field(value, offset, offset + size);
      if (end < offset + size && !isStruct(value)) throw new UsageError(`it takes ${size} bytes, not ${end - offset}`);
    }
  }

  #number({ offset, size, isArray, numberType, type: declared }: Slot, value: number | bigint): void {
    if (isArray) throw new UsageError(`it is a struct of ${size} bytes; pass { struct: [...] } or its bytes`);
    // A bigint is bits; so is zero, whatever the type.
    const isBits = (typeof value === "bigint" && declared.startsWith("b")) || (value === 0 && !numberType);
    const evident =
      typeof value === "number" && !Number.isInteger(value) && size >= 4 ? (`f${8 * size}` as ScalarName) : undefined;
    const type = isBits ? (`u${8 * size}` as ScalarName) : (numberType ?? evident);
    if (!type) {
      const bits = 8 * size;
      throw new UsageError(`the kernel does not show its type; pass { f${bits}: ${value} } or { i${bits}: ${value} }`);
    }
    this.#scalar(offset, type, value);
  }

  #scalar(offset: number, type: ScalarName, value: unknown): void {
    if (!storeScalar(this.#view, offset, type, value)) {
      const wanted = type.includes("f") ? "a number" : `an integer of ${8 * scalarBytes[type]} bits`;
      throw new UsageError(`expected ${wanted}, not ${describe(value)}`);
    }
    if (type === "u64" || type === "i64") this.#notePointerAt(offset);
  }

  #rawBytes({ offset, size, isArray }: Slot, data: Uint8Array): void {
    if (!isArray) throw new UsageError("host memory cannot be passed; give it to context.upload first");
    if (data.length !== size) throw new UsageError(`the struct has ${size} bytes, not ${data.length}`);
    new Uint8Array(this.#words.buffer).set(data, offset);
    for (let at = alignUp(offset, 8); at + 8 <= offset + size; at += 8) this.#notePointerAt(at);
  }

  /** Returns where the field ends. */
  #field(field: unknown, offset: number, limit: number): number {
    if (isStruct(field)) {
      let end = offset;
      for (const inner of field.struct)
        end = this.#field(inner, offset + alignUp(end - offset, alignmentOf(inner)), limit);
      return offset + alignUp(end - offset, alignmentOf(field));
    }
    const end = offset + alignmentOf(field);
    if (end > limit)
      throw new UsageError(`${describe(field)} needs ${end - offset} bytes, more than there is room for`);
    if (field instanceof DeviceArray) this.#pointer(offset, field, field.range.offset);
    else if (field instanceof Texture) this.#pointer(offset, field.image, field.samplingBits);
    else if (field instanceof DeviceImage) this.#pointer(offset, field, 0);
    else if (field !== null) this.#scalar(offset, ...typedScalar(field));
    return end;
  }

  #storageBinding(offset: number, minimumBytes: number, value: KernelArgument): void {
    if (!(value instanceof DeviceArray)) throw new UsageError(`expected a device array, not ${describe(value)}`);
    const { width } = value.range;
    if (width < Math.max(4, minimumBytes)) {
      throw new UsageError(`it needs ${Math.max(4, minimumBytes)} bytes or more, and ${value.label} has ${width}`);
    }
    this.#pointer(offset, value, value.range.offset);
    this.#view.setUint32(offset + 8, width, true);
  }

  #pointer(offset: number, memory: DeviceMemory, low: number): void {
    this.core.checkOwns(memory);
    const { allocation } = memory.range;
    this.#view.setUint32(offset, low, true);
    this.#view.setUint32(offset + 4, allocation.id, true);
    this.#allocations.push(allocation);
    this.#pointerOffsets.push(offset);
  }

  #notePointerAt(offset: number): void {
    const allocation = this.core.addresses.find(
      this.#view.getUint32(offset, true),
      this.#view.getUint32(offset + 4, true),
    );
    // Hand-written WGSL has no pointers.
    if (!allocation || !this.signature.hasAddresses) return;
    this.#allocations.push(allocation);
    this.#pointerOffsets.push(offset);
  }
}
