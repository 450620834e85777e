// Fast doubles: a pair of floats with an exponent of its own, so that the range is a double's.
// Their arithmetic has no branches: one round a rare path costs a GPU as much as the exponent does.
//
// A number is (x + y) * 2^z, where x is from 1 to 2 in size and y is at most 2^-23. A zero, an infinity or a NaN is all
// in x, with an exponent below or above those of other numbers.

const PAIR_ZERO = -0x100000;
const PAIR_NOT_FINITE = 0x6f8000;
const PAIR_LARGEST = 0x10000;

// Shader compilers would cancel the sums that find rounding errors. They cannot see through a factor that they do not know.
fn pair_plus(x: f32, y: f32) -> f32 {
  return fma(x, bitcast<f32>(0x3f800000u ^ run_time_zero()), y);
}

fn pair_minus(x: f32, y: f32) -> f32 {
  return fma(y, bitcast<f32>(0xbf800000u ^ run_time_zero()), x);
}

// What a * b has beyond a number that is close to it.
fn pair_excess(a: f32, b: f32, close: f32) -> f32 {
  if (FMA_IS_FUSED) {
    return fma(f32_hidden(a), b, -f32_hidden(close));
  }
  return f32_fused(f32_hidden(a), b, -f32_hidden(close));
}

struct Pair {
  high: f32,
  low: f32,
  exponent: i32,
}

fn pair_of(a: vec4u) -> Pair {
  return Pair(bitcast<f32>(a.x), bitcast<f32>(a.y), i32(a.z));
}

// Where the high part is not finite, the low part is a NaN, and is left out.
fn pair_normalise(p: Pair) -> vec4u {
  let sum = pair_plus(p.high, p.low);
  let rest = pair_plus(pair_minus(p.high, sum), p.low);
  let field = bitcast<u32>(sum) & (F32_INFINITY ^ run_time_zero());
  let scale = bitcast<f32>(0x7f000000u - field);
  let exponent = clamp(p.exponent + i32(field >> 23u) - 127, -PAIR_LARGEST, PAIR_LARGEST);
  let ordinary = vec4u(bitcast<u32>(sum * scale), bitcast<u32>(rest * scale), u32(exponent), 0u);
  let special = vec4u(bitcast<u32>(p.high) & (bitcast<u32>(sum) | SIGN_BIT), 0u, u32(i32(field >> 8u) + PAIR_ZERO), 0u);
  return select(special, ordinary, field - 1u < 0x7f000000u);
}

fn pair_product(a: Pair, b: Pair) -> Pair {
  let high = a.high * b.high;
  return Pair(high, pair_plus(pair_excess(a.high, b.high, high), fma(a.high, b.low, a.low * b.high)), a.exponent + b.exponent);
}

// The exponents say which high part is the larger, so two operations find the error of their sum.
fn pair_sum(a: Pair, b: Pair) -> vec4u {
  let swapped = a.exponent < b.exponent;
  let gap = u32(abs(a.exponent - b.exponent));
  let scale = bitcast<f32>((0x3f800000u ^ run_time_zero()) - (min(gap, 56u) << 23u));
  let big = select(vec2f(a.high, a.low), vec2f(b.high, b.low), swapped);
  let small = select(vec2f(b.high, b.low), vec2f(a.high, a.low), swapped);
  let high = fma(small.x, scale, big.x);
  let low = pair_plus(pair_plus(pair_minus(big.x, high), small.x * scale), fma(small.y, scale, big.y));
  return pair_normalise(Pair(high, select(low, big.y, gap >= 56u), max(a.exponent, b.exponent)));
}

fn pair_add(a: vec4u, b: vec4u) -> vec4u {
  return pair_sum(pair_of(a), pair_of(b));
}

fn pair_sub(a: vec4u, b: vec4u) -> vec4u {
  return pair_add(a, pair_negate(b));
}

fn pair_mul(a: vec4u, b: vec4u) -> vec4u {
  return pair_normalise(pair_product(pair_of(a), pair_of(b)));
}

fn pair_fma(a: vec4u, b: vec4u, c: vec4u) -> vec4u {
  return pair_sum(pair_product(pair_of(a), pair_of(b)), pair_of(c));
}

// Multiplies by 2^power, or by its negative if the sign is -1.
fn pair_scale(a: vec4u, power: u32, sign: u32) -> vec4u {
  let exponent = select(i32(a.z), clamp(i32(a.z + power), -PAIR_LARGEST, PAIR_LARGEST), abs(i32(a.z)) <= PAIR_LARGEST);
  return vec4u(a.xy ^ vec2u(sign & SIGN_BIT), u32(exponent), 0u);
}

fn pair_negate(a: vec4u) -> vec4u {
  return vec4u(a.xy ^ vec2u(SIGN_BIT), a.z, 0u);
}

fn pair_abs(a: vec4u) -> vec4u {
  return vec4u(a.xy ^ vec2u(a.x & SIGN_BIT), a.z, 0u);
}

// The high part is refined first, so that a quotient or a root that fits a float is exact.
fn pair_div(dividend: vec4u, divisor: vec4u) -> vec4u {
  let a = pair_of(dividend);
  let b = pair_of(divisor);
  let inverse = f32_hidden(1.0 / b.high);
  let rough = a.high * inverse;
  let high = fma(pair_minus(fma(-rough, b.low, a.low), pair_excess(rough, b.high, a.high)), inverse, rough);
  let low = pair_minus(fma(-high, b.low, a.low), pair_excess(high, b.high, a.high)) * inverse;
  let is_special = max(abs(a.exponent), abs(b.exponent)) > PAIR_LARGEST;
  return pair_normalise(Pair(select(high, rough, is_special), select(low, 0.0, is_special), a.exponent - b.exponent));
}

fn pair_sqrt(square: vec4u) -> vec4u {
  let scale = select(1.0, 2.0, (square.z & 1u) != 0u);
  let a = Pair(bitcast<f32>(square.x) * scale, bitcast<f32>(square.y) * scale, i32(square.z));
  let inverse = f32_hidden(inverseSqrt(abs(a.high)));
  let rough = a.high * inverse;
  let high = fma(pair_minus(a.low, pair_excess(rough, rough, a.high)), 0.5 * inverse, rough);
  let low = pair_minus(a.low, pair_excess(high, high, a.high)) * (0.5 * inverse);
  let root = select(pair_normalise(Pair(high, low, a.exponent >> 1u)), square, abs(a.exponent) > PAIR_LARGEST);
  return select(root, vec4u(0xffc00000u, 0u, u32(PAIR_NOT_FINITE), 0u), square.x > SIGN_BIT);
}

// The floats of a number below 2^100, without an exponent.
fn pair_floats(a: vec4u) -> vec2f {
  return bitcast<vec2f>(a.xy) * bitcast<f32>(u32(clamp(i32(a.z), -100, 100) + 127) << 23u);
}

// The nearest whole number, which is never minus zero.
fn pair_whole(a: vec4u) -> vec4u {
  let floats = pair_floats(a);
  let high = pair_plus(round(floats.x), f32_hidden(0.0));
  let low = round(pair_plus(pair_minus(floats.x, high), floats.y));
  return select(pair_normalise(Pair(high, low, 0)), a, i32(a.z) > 100);
}

// The low 32 bits of a whole number below 2^47.
fn pair_low_word(a: vec4u) -> u32 {
  let floats = pair_floats(a);
  let upper = round(floats.x * 0x1p-16f);
  return u32((i32(upper) << 16u) + i32(pair_plus(fma(upper, -0x1p16f, floats.x), floats.y)));
}

fn pair_unpack(a: vec2u) -> vec4u {
  var digits = a;
  var exponent = f64_field(a) - 1023;
  var leading = 0x3f800000u;
  if (u32(exponent + 1022) > 2045u) {
    let fraction = vec2u(a.x, a.y & 0xfffffu);
    let spare = wide_clz(fraction) - 11u;
    let is_small = exponent < 0;
    digits = select(vec2u(0u, select(F64_QUIET, 0u, spare == 53u)), wide_shl(fraction, spare), is_small);
    leading = select(F32_INFINITY, select(leading, 0u, spare == 53u), is_small);
    exponent = select(PAIR_NOT_FINITE, select(-1022 - i32(spare), PAIR_ZERO, spare == 53u), is_small);
  }
  let high = (((digits.y << 3u) | (digits.x >> 29u)) & 0x7fffffu) | leading | (a.y & SIGN_BIT);
  let low = f32(i32(digits.x & 0x1fffffffu)) * bitcast<f32>(0x25800000u | (a.y & SIGN_BIT));
  return vec4u(high, bitcast<u32>(low), u32(exponent), 0u);
}

// Rounds to 46 digits, so that a result that should be short, such as pow(2, 3), comes out exact. The low part is added to
// the bits of the high part, which are twice as close together just below one.
fn pair_pack(a: vec4u) -> vec2u {
  let fraction = a.x & 0x7fffffu;
  let low = (bitcast<i32>(fma(bitcast<f32>(a.y ^ (a.x & SIGN_BIT)), 0x1p45f, 0x1.8p23f)) - 0x4b400000) << 7u;
  let units = select(low, low << 1u, (fraction == 0u) & (low < 0));
  let field = i32(a.z) + 1023;
  var bits = wide_add(vec2u(fraction << 29u, (fraction >> 3u) + (u32(field) << 20u)), vec2u(u32(units), u32(units >> 31u)));
  if (u32(field - 2) > 2044u) {
    let digits = wide_add(vec2u(fraction << 29u, (fraction >> 3u) + 0x100000u), vec2u(u32(low), u32(low >> 31u)));
    let large = vec2u(0u, select(F64_INFINITY, F64_INFINITY | F64_QUIET, f32_size(a.x) > F32_INFINITY));
    let is_largest = (field == 2047) & (units < 0) & (fraction == 0u);
    bits = select(select(large, bits, is_largest), wide_shr(digits, u32(min(1 - field, 63))), field < 2);
  }
  return vec2u(bits.x, bits.y | (a.x & SIGN_BIT));
}

fn pair_from_f32(x: u32) -> vec4u {
  var result = vec4u((x & 0x807fffffu) | 0x3f800000u, 0u, ((x >> 23u) & 0xffu) - 127u, 0u);
  if (result.z + 126u > 253u) {
    let normalised = bitcast<u32>(f32(i32(x & 0x7fffffu)));
    let denormal = vec2u((normalised & 0x7fffffu) | 0x3f800000u | (x & SIGN_BIT), (normalised >> 23u) - 276u);
    let special = vec2u(x | select(0u, 0x400000u, normalised != 0u), u32(select(PAIR_NOT_FINITE, PAIR_ZERO, i32(result.z) < 0)));
    let chosen = select(special, denormal, (i32(result.z) < 0) & (normalised != 0u));
    result = vec4u(chosen.x, 0u, chosen.y, 0u);
  }
  return result;
}

fn pair_from_word(signed_by: u32, size: u32) -> vec4u {
  let parts = bitcast<vec2u>(vec2f(f32(size & 0xffff0000u), f32(size & 0xffffu))) | vec2u(signed_by & SIGN_BIT);
  return pair_normalise(Pair(bitcast<f32>(parts.x), bitcast<f32>(parts.y), 0));
}

fn pair_to_f32(a: vec4u) -> u32 {
  let rounded = bitcast<u32>(pair_plus(bitcast<f32>(a.x), bitcast<f32>(a.y)));
  var bits = rounded + (a.z << 23u);
  if (a.z + 125u > 252u) {
    let field = i32(f32_size(rounded) >> 23u) + i32(a.z);
    let digits = bits_jam(((rounded & 0x7fffffu) | 0x800000u) << 2u, u32(max(1 - field, 0)));
    let large = select(F32_INFINITY, F32_NAN, f32_size(a.x) > F32_INFINITY);
    let finite = (u32(max(field - 1, 0)) << 23u) + round_shift(digits, 2u, ROUND_NEAREST, 0u);
    bits = select(finite, large, field > 254) | (a.x & SIGN_BIT);
  }
  return bits;
}
