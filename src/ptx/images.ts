/**
 * How texture and surface objects are laid out, on every device.
 *
 * An image is one allocation: a header of 32-bit words, then tightly packed texels, x fastest. A handle is that
 * allocation's address with the sampling state in place of the offset, so that many textures can share an image.
 */
export const IMAGE_HEADER_BYTES = 256;

/** Word indices in the header. A dimension that the image lacks is 1; `depth` counts the layers of a layered image. */
export const imageHeader = { width: 0, height: 1, depth: 2, channels: 3, channelType: 4 } as const;

/** The header's `channelType` is an index into this list. */
export const channelTypes = ["u8", "i8", "u16", "i16", "u32", "i32", "f16", "f32"] as const;
export type ChannelType = (typeof channelTypes)[number];

export const addressModes = ["clamp", "border", "wrap", "mirror"] as const;
export type AddressMode = (typeof addressModes)[number];

/** Bits of a handle's low word. Bits 0 to 5 hold the index of the address mode for x, y and z, two bits each. */
export const samplingFlags = {
  linearFilter: 1 << 6,
  normalizedCoordinates: 1 << 7,
  /** 8- and 16-bit integers read as floats in [0, 1] or [-1, 1], as with `cudaReadModeNormalizedFloat`. */
  normalizedValues: 1 << 8,
} as const;

/** The bits at which a texture's handle repeats the header's format, so that a shader can be specialised for it. */
export const texelFields = { channelType: 9, channels: 12 } as const;
