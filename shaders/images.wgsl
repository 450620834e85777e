// Addressing and filtering of textures. src/ptx/images.ts defines the header, the channel types and the sampling bits.

const IMAGE_BORDER = 1u;
const IMAGE_WRAP = 2u;
const IMAGE_MIRROR = 3u;
const IMAGE_LINEAR = 64u;
const IMAGE_NORMALIZED_COORDINATES = 128u;

fn image_channel_bytes(channel_type: u32) -> u32 {
  return (0x42442211u >> (4u * channel_type)) & 15u;
}

// A shape is width, height, depth and channels.
fn image_texel_bytes(shape: vec4u, channel_type: u32) -> u32 {
  return shape.w * image_channel_bytes(channel_type);
}

// value / (2^bits - 1), correctly rounded: in binary, that is the value's digits over and over.
fn texture_normalize(value: i32, bits: u32) -> u32 {
  let size = u32(abs(value));
  let zeros = countLeadingZeros(size);
  var digits = size << (zeros & 31u);
  digits |= digits >> bits;
  digits |= (digits >> bits) >> bits;
  digits |= select(0u, digits >> ((4u * bits) & 31u), bits < 8u);
  let rounded = ((157u - zeros - bits) << 23u) + (((digits >> 7u) + 1u) >> 1u);
  return select(rounded | (u32(value) & 0x80000000u), 0u, size == 0u);
}

// The indices of the two texels around a coordinate, and the second one's weight in 256ths.
fn texture_axis(coordinate: u32, size: u32, sampling: u32, axis: u32) -> vec4u {
  var mode = (sampling >> (2u * axis)) & 3u;
  let magnitude = coordinate & 0x7fffffffu;
  let is_zero = magnitude < 0x800000u || magnitude > 0x7f800000u;
  let x = bitcast<f32>(select(min(magnitude, 0x4e000000u) | (coordinate ^ magnitude), 0u, is_zero));
  let n = i32(size);
  var whole = i32(floor(x));
  var in_512ths = u32((x - floor(x)) * 512.0);
  if ((sampling & IMAGE_NORMALIZED_COORDINATES) != 0u) {
    // The hardware keeps 21 bits after the point, and multiplies exactly.
    let near = select(clamp(x, -2.0, 2.0), x - 2.0 * trunc(x * 0.5), mode >= IMAGE_WRAP);
    let period = select(select(-1, 0x1fffff, mode == IMAGE_WRAP), 0x3fffff, mode == IMAGE_MIRROR);
    let scaled = i32(floor(near * 2097152.0)) & period;
    whole = (scaled >> 21u) * n + i32(mul_high(u32(scaled) << 11u, size));
    in_512ths = ((u32(scaled) << 11u) * size) >> 23u;
  } else if (mode >= IMAGE_WRAP) {
    mode = 0u;
  }
  var fraction = select(0, i32(in_512ths + 1u) / 2 - 128, (sampling & IMAGE_LINEAR) != 0u);
  var indices = vec2i(0, 1) + whole + (fraction >> 8u);
  if (mode >= IMAGE_WRAP) {
    let period = vec2i(select(n, 2 * n, mode == IMAGE_MIRROR));
    indices = select(select(indices, vec2i(0), indices == period), period - 1, indices < vec2i(0));
    indices = min(indices, 2 * n - 1 - indices);
  } else if (mode != IMAGE_BORDER) {
    indices = clamp(indices, vec2i(0), vec2i(n - 1));
    fraction = select(fraction, 0, indices.x == indices.y);
  }
  return vec4u(vec2u(indices), u32(fraction & 255), 0u);
}

// In 256ths, rounded at each axis as the hardware does.
fn texture_weight(corner: u32, x: u32, y: u32, z: u32) -> u32 {
  let slice = select(256u - z, z, (corner & 4u) != 0u);
  let right = (slice * x + 128u) >> 8u;
  let column = select(slice - right, right, (corner & 1u) != 0u);
  let lower = (column * y + 127u + (corner & 1u)) >> 8u;
  return select(column - lower, lower, (corner & 2u) != 0u);
}

// Values that will be normalised to `bits` add up as integers. A texel with no weight may be infinite.
fn texture_blend(sum: u32, channel: u32, weight: u32, bits: u32) -> u32 {
  let blended = bitcast<u32>(fma(bitcast<f32>(channel), f32(i32(weight)) / 256.0, bitcast<f32>(sum)));
  return select(select(blended, sum, weight == 0u), sum + channel * weight, bits != 0u);
}

fn texture_finish(sum: u32, bits: u32) -> u32 {
  if (bits == 0u) {
    return sum;
  }
  let rest = f32(i32(sum & 255u)) / f32(((1 << bits) - 1) * 256);
  return bitcast<u32>(bitcast<f32>(texture_normalize(i32(sum) >> 8u, bits)) + rest);
}
