// Addressing and filtering of textures. src/ptx/images.ts defines the header, the channel types and the sampling bits.

const IMAGE_OUTSIDE = 0xffffffffu;
const IMAGE_F16 = 6u;
const IMAGE_BORDER = 1u;
const IMAGE_WRAP = 2u;
const IMAGE_MIRROR = 3u;
const IMAGE_LINEAR = 64u;
const IMAGE_NORMALIZED_COORDINATES = 128u;
const IMAGE_NORMALIZED_VALUES = 256u;

fn image_channel_bytes(channel_type: u32) -> u32 {
  return (0x42442211u >> (4u * channel_type)) & 15u;
}

// A shape is width, height, depth and channels.
fn image_texel_bytes(shape: vec4u, channel_type: u32) -> u32 {
  return shape.w * image_channel_bytes(channel_type);
}

fn texture_offset(shape: vec4u, channel_type: u32, x: u32, y: u32, z: u32) -> u32 {
  let offset = ((z * shape.y + y) * shape.x + x) * image_texel_bytes(shape, channel_type);
  return select(IMAGE_OUTSIDE, offset, all(vec3u(x, y, z) < shape.xyz));
}

// The texel at `offset`, from the aligned 16 bytes around it.
fn texture_decode(chunk: vec4u, offset: u32, shape: vec4u, channel_type: u32, sampling: u32) -> vec4u {
  let bits = 8u * image_channel_bytes(channel_type);
  let is_signed = (channel_type & 1u) != 0u;
  var channels: vec4u;
  for (var index = 0u; index < select(min(shape.w, 4u), 0u, offset == IMAGE_OUTSIDE); index++) {
    let position = 8u * (offset & 15u) + index * bits;
    let top = chunk[(position / 32u) & 3u] << ((0u - position - bits) & 31u);
    var channel = select(top >> (32u - bits), u32(i32(top) >> (32u - bits)), is_signed);
    if (channel_type == IMAGE_F16) {
      channel = bitcast<u32>(f16_to_f32(channel));
    } else if (bits < 32u && (sampling & IMAGE_NORMALIZED_VALUES) != 0u) {
      channel = texture_normalize(i32(channel), bits - u32(is_signed));
    }
    channels[index] = channel;
  }
  return channels;
}

// value / (2^bits - 1), correctly rounded: in binary, that is the value's digits over and over.
fn texture_normalize(value: i32, bits: u32) -> u32 {
  let size = min(u32(abs(value)), (1u << bits) - 1u);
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
    let scaled = i32(floor(near * 2097152.0));
    whole = (scaled >> 21u) * n + i32(mul_high(u32(scaled) << 11u, size));
    in_512ths = ((u32(scaled) << 11u) * size) >> 23u;
  } else if (mode >= IMAGE_WRAP) {
    mode = 0u;
  }
  var fraction = select(0, i32(in_512ths + 1u) / 2 - 128, (sampling & IMAGE_LINEAR) != 0u);
  var indices = vec2i(0, 1) + whole + (fraction >> 8u);
  if (mode >= IMAGE_WRAP) {
    indices = (indices + 4 * n) % select(n, 2 * n, mode == IMAGE_MIRROR);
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

// A texel with all the weight keeps its bits, whatever its type.
fn texture_blend(sum: vec4u, texel: vec4u, weight: u32) -> vec4u {
  let blended = bitcast<vec4u>(fma(bitcast<vec4f>(texel), vec4f(f32(weight) / 256.0), bitcast<vec4f>(sum)));
  return select(select(blended, texel, weight == 256u), sum, weight == 0u);
}

// tld4 goes round the corners from the lower left.
fn texture_gather(others: vec4u, channel: u32, corner: u32) -> vec4u {
  return select(others, vec4u(channel), vec4u(2u, 3u, 1u, 0u) == vec4u(corner));
}
