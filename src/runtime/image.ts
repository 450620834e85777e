import { addressOf } from "../ptx/addresses.ts";
import {
  type AddressMode,
  addressModes,
  type ChannelType,
  channelTypes,
  IMAGE_HEADER_BYTES,
  imageHeader,
  samplingFlags,
  texelFields,
} from "../ptx/images.ts";
import { alignUp } from "../ptx/types.ts";
import { checkChoice, checkInteger, checkOptions } from "./checks.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import { type ArrayType, checkedBytes } from "./host-data.ts";
import { DeviceMemory, type HostData } from "./memory.ts";
import { linearRange } from "./ranges.ts";

/** The typed array of each channel type. `f16` travels as its bits. */
interface Texels {
  u8: Uint8Array;
  i8: Int8Array;
  u16: Uint16Array;
  i16: Int16Array;
  u32: Uint32Array;
  i32: Int32Array;
  f16: Uint16Array;
  f32: Float32Array;
}

const texelTypes: { [C in ChannelType]: ArrayType<Texels[C]> } = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f16: Uint16Array,
  f32: Float32Array,
};

export type TexelData<C extends ChannelType> = HostData<Texels[C]>;

export interface ImageOptions<C extends ChannelType = ChannelType> {
  readonly width: number;
  readonly height?: number;
  /** Slices of a 3D image, or layers. */
  readonly depth?: number;
  /** 1 (the default), 2 or 4. */
  readonly channels?: number;
  /** `f32` by default. */
  readonly type?: C;
  readonly label?: string;
}

/** As in `cudaTextureDesc`. */
export interface Sampling {
  readonly filter?: "point" | "linear";
  /** For all axes, or for each. `clamp` by default. */
  readonly address?: AddressMode | readonly AddressMode[];
  /** Coordinates run from 0 to 1. */
  readonly normalized?: boolean;
  /** 8- and 16-bit integers read as floats in [0, 1] or [-1, 1]. */
  readonly normalizedValues?: boolean;
}

/** A box of texels. What is left out runs to the image's edge. */
export interface ImageRegion {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
  readonly width?: number;
  readonly height?: number;
  readonly depth?: number;
}

/** A `cudaTextureObject_t`: a way to sample an image, valid while the image is. */
export class Texture {
  readonly image: DeviceImage;
  /** @internal */
  readonly samplingBits: number;

  /** @internal */
  constructor(image: DeviceImage, sampling: Sampling) {
    const { filter = "point", address = "clamp", normalized, normalizedValues } = sampling;
    const modes = Array.isArray(address) ? address : [address, address, address];
    let bits = checkChoice("filter", filter, ["point", "linear"]) * samplingFlags.linearFilter;
    for (const axis of [0, 1, 2]) bits |= checkChoice("address", modes[axis] ?? "clamp", addressModes) << (2 * axis);
    if (normalized) bits |= samplingFlags.normalizedCoordinates;
    if (normalizedValues) bits |= samplingFlags.normalizedValues;
    bits |= channelTypes.indexOf(image.channelType) << texelFields.channelType;
    bits |= image.channels << texelFields.channels;
    const isFloat = image.channelType.startsWith("f");
    if (normalizedValues && (isFloat || image.channelType.endsWith("32"))) {
      throw new UsageError(
        `normalizedValues is for 8- and 16-bit integers, and ${image.label} holds ${image.channelType}`,
      );
    }
    if (filter === "linear" && !isFloat && !normalizedValues) {
      throw new UsageError(
        `linear filtering needs float values, and ${image.label} holds integers; set normalizedValues`,
      );
    }
    this.image = image;
    this.samplingBits = bits;
  }

  /** The 64-bit handle, to store in memory. */
  get handle(): bigint {
    return this.image.handle + BigInt(this.samplingBits);
  }
}

/** A CUDA array: texels that kernels sample through a `texture`. As a kernel's argument it is a surface object. */
export class DeviceImage<C extends ChannelType = ChannelType> extends DeviceMemory<Texels[C]> {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly channels: number;
  readonly channelType: C;

  /** @internal */
  constructor(core: Core, options: ImageOptions<C>, data?: TexelData<C>) {
    const { width, height = 1, depth = 1, channels = 1, type = "f32" as C, label = "image" } = options;
    const header = new Uint32Array(IMAGE_HEADER_BYTES / 4);
    header[imageHeader.width] = checkInteger("width", width, 1);
    header[imageHeader.height] = checkInteger("height", height, 1);
    header[imageHeader.depth] = checkInteger("depth", depth, 1);
    header[imageHeader.channels] = 2 ** checkChoice("channels", channels, [1, 2, 4]);
    header[imageHeader.channelType] = checkChoice("type", type, channelTypes);
    const texelType = texelTypes[type];
    const bytes = width * height * depth * channels * texelType.BYTES_PER_ELEMENT;
    const texels = data && checkedBytes(data, texelType);
    if (texels && texels.length !== bytes) throw new UsageError(`${label} holds ${bytes} bytes, not ${texels.length}`);
    const initial = new Uint8Array(IMAGE_HEADER_BYTES + (texels?.length ?? 0));
    initial.set(new Uint8Array(header.buffer));
    if (texels) initial.set(texels, IMAGE_HEADER_BYTES);
    const allocation = core.allocate({ bytes: IMAGE_HEADER_BYTES + alignUp(bytes, 16), label, initial });
    super(core, texelType, linearRange(allocation, IMAGE_HEADER_BYTES, bytes));
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.channels = channels;
    this.channelType = type;
  }

  /** The 64-bit handle of its surface object, to store in memory. */
  get handle(): bigint {
    this.references.check();
    const { allocation } = this.range;
    allocation.exposed = true;
    return addressOf(allocation.id, 0);
  }

  texture(sampling: Sampling = {}): Texture {
    return new Texture(this, checkOptions(sampling, '{ filter: "linear" }'));
  }

  /** A view of a box of texels, for transfers. */
  region(region: ImageRegion): DeviceMemory<Texels[C]> {
    const { x = 0, y = 0, z = 0, ...size } = checkOptions(region, "{ x, y, width, height }");
    const extent = (name: "width" | "height" | "depth", axis: string, origin: number): number => {
      const room = this[name] - checkInteger(axis, origin, 0, this[name]);
      return checkInteger(name, size[name] ?? room, 0, room);
    };
    const rowPitch = this.width * this.channels;
    const slicePitch = rowPitch * this.height;
    return this.boxWithin({
      width: extent("width", "x", x) * this.channels,
      height: extent("height", "y", y),
      depth: extent("depth", "z", z),
      offset: x * this.channels + y * rowPitch + z * slicePitch,
      rowPitch,
      slicePitch,
    });
  }
}
