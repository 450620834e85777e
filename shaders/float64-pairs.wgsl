// Fast doubles: pairs of floats.
//
// A plain number is x + y, where y is at most 2^-23 of x, and x is zero or from 2^-62 to 2^62 in size. So no product or
// quotient of two can vanish or overflow. Any other number is scaled: x is a NaN that holds its sign and an exponent, and
// it is (z + y) * 2^exponent. That NaN sends any result made from it to a rare path, which works on scaled numbers.

const PAIR_LEAST = 0x20800000u;
const PAIR_MOST = 0x5e800000u;
// The x of a positive scaled number whose exponent is zero.
const PAIR_BOX = 0x7fd00000u;
const PAIR_LARGEST = 0x10000;
const PAIR_ZERO = -0x40000;
const PAIR_NOT_FINITE = 0x200000;

// Shader compilers would cancel the sums that find rounding errors. They cannot see through a factor that they do not know.
fn pair_plus(x: f32, y: f32) -> f32 {
  return fma(x, bitcast<f32>(0x3f800000u ^ run_time_zero()), y);
}

fn pair_minus(x: f32, y: f32) -> f32 {
  return fma(y, bitcast<f32>(0xbf800000u ^ run_time_zero()), x);
}

// What a number that is close to a * b has beyond it.
fn pair_excess(close: f32, a: f32, b: f32) -> f32 {
  if (FMA_IS_FUSED) {
    return fma(-a, f32_hidden(b), f32_hidden(close));
  }
  return f32_fused(-a, f32_hidden(b), f32_hidden(close));
}

// Results are a float and its excess over the true number, as subtracting a zero keeps the sign of another.
fn pair_product(a: vec2f, b: vec2f) -> vec2f {
  let high = a.x * b.x;
  return vec2f(high, pair_minus(pair_excess(high, a.x, b.x), fma(a.x, b.y, a.y * b.x)));
}

fn pair_sum(a: vec2f, b: vec2f) -> vec2f {
  let high = pair_plus(a.x, b.x);
  let of_b = pair_minus(high, a.x);
  let excess = pair_plus(pair_minus(pair_minus(high, of_b), a.x), pair_plus(pair_minus(of_b, b.x), a.y - b.y));
  return vec2f(high, excess);
}

// The high part is refined first, so that a quotient or a root that fits a float is exact.
fn pair_quotient(a: vec2f, b: vec2f) -> vec2f {
  let inverse = f32_hidden(1.0 / b.x);
  let rough = a.x * inverse;
  let refined = fma(pair_plus(pair_excess(a.x, rough, b.x), fma(-rough, b.y, a.y)), inverse, rough);
  let high = select(rough, refined, f32_is_correction(rough));
  return vec2f(high, pair_minus(0.0, pair_plus(pair_excess(a.x, high, b.x), fma(-high, b.y, a.y)) * inverse));
}

fn pair_root(a: vec2f) -> vec2f {
  let inverse = f32_hidden(inverseSqrt(abs(a.x)));
  let rough = a.x * inverse;
  let high = fma(pair_plus(pair_excess(a.x, rough, rough), a.y), 0.5 * inverse, rough);
  return vec2f(high, pair_plus(pair_excess(a.x, high, high), a.y) * (-0.5 * inverse));
}

fn pair_floats(a: vec4u) -> vec2f {
  return bitcast<vec2f>(a.xy);
}

// As a result would hold it.
fn pair_as_term(a: vec2f) -> vec2f {
  return vec2f(a.x, -a.y);
}

// A plain number has no use for z, so that is whatever costs nothing.
fn pair_plain(result: vec2f) -> vec4u {
  let high = pair_minus(result.x, result.y);
  return vec4u(bitcast<vec3u>(vec3f(high, pair_minus(pair_minus(result.x, high), result.y), result.x)), 0u);
}

fn pair_is_plain(high: u32) -> bool {
  // The zero hides these bits from a compiler that takes no float to be a NaN.
  let size = 2u * high + run_time_zero();
  return (size - 1u >= 2u * PAIR_LEAST - 1u) & (size < 2u * PAIR_MOST);
}

fn pair_is_scaled(a: vec4u) -> bool {
  return (a.x << 1u) > 2u * F32_INFINITY;
}

// The rare paths' view of any number. A zero, an infinity or a NaN is all in its high part, and has a far exponent.
struct Scaled {
  floats: vec2f,
  exponent: i32,
}

fn pair_scaled(a: vec4u) -> Scaled {
  let field = a.x & F32_INFINITY;
  let is_scaled = field == F32_INFINITY;
  let floats = select(pair_floats(a) * bitcast<f32>(0x7f000000u - field), bitcast<vec2f>(a.zy), is_scaled);
  return Scaled(floats, select(select(i32(field >> 23u) - 127, PAIR_ZERO, field == 0u), i32((a.x & ~SIGN_BIT) - PAIR_BOX), is_scaled));
}

// The high part is from 1 to 2 in size, or else the exponent says what it is.
fn pair_from_scaled(floats: vec2f, exponent: i32) -> vec4u {
  let bits = bitcast<vec2u>(floats);
  let plain = bitcast<vec2u>(floats * bitcast<f32>(u32(clamp(exponent, -62, 62) + 127) << 23u));
  let scaled = vec4u((PAIR_BOX + u32(exponent)) | (bits.x & SIGN_BIT), bits.yx, 0u);
  return select(scaled, vec4u(plain, bits.x, 0u), (u32(exponent + 62) < 124u) | (exponent == PAIR_ZERO));
}

// Where a result is not finite, its excess is a NaN, and is left out.
fn pair_settle(result: vec2f, exponent: i32) -> vec4u {
  let sum = pair_plain(result);
  let field = sum.x & (F32_INFINITY ^ run_time_zero());
  let is_ordinary = field - 1u < 0x7f000000u;
  let special = vec2f(select(result.x, bitcast<f32>(sum.x), field == 0u), 0.0);
  let floats = select(special, pair_floats(sum) * bitcast<f32>(0x7f000000u - field), is_ordinary);
  let ordinary = clamp(exponent + i32(field >> 23u) - 127, -PAIR_LARGEST, PAIR_LARGEST);
  return pair_from_scaled(floats, select(select(PAIR_NOT_FINITE, PAIR_ZERO, field == 0u), ordinary, is_ordinary));
}

// The first is a result. The smaller counts as nothing when it is far below, unless it is an infinity.
fn pair_scaled_sum(a: Scaled, b: Scaled) -> vec4u {
  let exponent = max(a.exponent, b.exponent);
  let gaps = vec2i(exponent) - vec2i(a.exponent, b.exponent);
  let scales = bitcast<vec2f>((vec2i(127) - min(gaps, vec2i(select(127, 1, exponent > 4 * PAIR_LARGEST)))) << vec2u(23u));
  return pair_settle(pair_sum(a.floats * scales.x, b.floats * scales.y), exponent);
}

fn pair_scaled_product(a: vec4u, b: vec4u) -> Scaled {
  let x = pair_scaled(a);
  let y = pair_scaled(b);
  return Scaled(pair_product(x.floats, y.floats), x.exponent + y.exponent);
}

fn pair_add(a: vec4u, b: vec4u) -> vec4u {
  var result = pair_plain(pair_sum(pair_as_term(pair_floats(a)), pair_floats(b)));
  if (!pair_is_plain(result.x)) {
    let x = pair_scaled(a);
    result = pair_scaled_sum(Scaled(pair_as_term(x.floats), x.exponent), pair_scaled(b));
  }
  return result;
}

fn pair_sub(a: vec4u, b: vec4u) -> vec4u {
  return pair_add(a, pair_negate(b));
}

fn pair_mul(a: vec4u, b: vec4u) -> vec4u {
  var result = pair_plain(pair_product(pair_floats(a), pair_floats(b)));
  if (!pair_is_plain(result.x)) {
    let product = pair_scaled_product(a, b);
    result = pair_settle(product.floats, product.exponent);
  }
  return result;
}

fn pair_fma(a: vec4u, b: vec4u, c: vec4u) -> vec4u {
  var result = pair_plain(pair_sum(pair_product(pair_floats(a), pair_floats(b)), pair_floats(c)));
  if (!pair_is_plain(result.x)) {
    result = pair_scaled_sum(pair_scaled_product(a, b), pair_scaled(c));
  }
  return result;
}

fn pair_div(a: vec4u, b: vec4u) -> vec4u {
  var result = pair_plain(pair_quotient(pair_floats(a), pair_floats(b)));
  if (!pair_is_plain(result.x)) {
    let x = pair_scaled(a);
    let y = pair_scaled(b);
    let quotient = pair_quotient(x.floats, y.floats);
    result = pair_settle(vec2f(quotient.x, select(quotient.y, 0.0, y.exponent == PAIR_NOT_FINITE)), x.exponent - y.exponent);
  }
  return result;
}

fn pair_sqrt(a: vec4u) -> vec4u {
  var result = pair_plain(pair_root(pair_floats(a)));
  if (a.x - 1u >= F32_INFINITY) {
    let x = pair_scaled(a);
    let root = pair_settle(pair_root(x.floats * select(1.0, 2.0, (x.exponent & 1) != 0)), x.exponent >> 1u);
    let invalid = vec4u(PAIR_BOX + u32(PAIR_NOT_FINITE), 0u, F32_NAN, 0u);
    result = select(select(root, a, abs(x.exponent) > PAIR_LARGEST), invalid, a.x > SIGN_BIT);
  }
  return result;
}

// Multiplies by 2^power, or by its negative if the sign is -1.
fn pair_scale(a: vec4u, power: u32, sign: u32) -> vec4u {
  let factor = bitcast<f32>((u32(clamp(i32(power), -62, 62) + 127) << 23u) | (sign & SIGN_BIT));
  var result = vec4u(bitcast<vec2u>(pair_floats(a) * factor), a.zw);
  if (!pair_is_plain(result.x) | (abs(i32(power)) > 62)) {
    let x = pair_scaled(a);
    let exponent = select(clamp(x.exponent + i32(power), -PAIR_LARGEST, PAIR_LARGEST), x.exponent, abs(x.exponent) > PAIR_LARGEST);
    result = pair_from_scaled(x.floats * f32(i32(sign)), exponent);
  }
  return result;
}

fn pair_negate(a: vec4u) -> vec4u {
  return a ^ vec4u(SIGN_BIT, SIGN_BIT, SIGN_BIT, 0u);
}

fn pair_abs(a: vec4u) -> vec4u {
  return vec4u(a.xyz ^ vec3u(a.x & SIGN_BIT), 0u);
}

// The nearest whole number, which is never minus zero.
fn pair_whole(a: vec4u) -> vec4u {
  let floats = pair_floats(a);
  let high = pair_plus(round(floats.x), f32_hidden(0.0));
  let whole = pair_plain(vec2f(high, -round(pair_plus(pair_minus(floats.x, high), floats.y))));
  return select(whole, select(a, vec4u(), f32_size(a.x) < PAIR_BOX), pair_is_scaled(a));
}

// The low 32 bits of a whole number below 2^47.
fn pair_low_word(a: vec4u) -> u32 {
  let floats = pair_floats(a);
  let upper = round(floats.x * 0x1p-16f);
  return u32((i32(upper) << 16u) + i32(pair_plus(fma(upper, -0x1p16f, floats.x), floats.y)));
}

// The digits of a double below its first 24, in units of a power of two.
fn pair_low_part(low_word: u32, unit: u32) -> f32 {
  return f32(i32(low_word & 0x1fffffffu)) * bitcast<f32>(unit - (52u << 23u));
}

fn pair_unpack(a: vec2u) -> vec4u {
  let high = ((((a.y << 3u) | (a.x >> 29u)) ^ 0x40000000u) & ~SIGN_BIT) | (a.y & SIGN_BIT);
  var result = vec4u(high, bitcast<u32>(pair_low_part(a.x, high & 0xff800000u)), a.x, 0u);
  if ((a.y << 1u) - (961u << 21u) >= (124u << 21u)) {
    let fraction = vec2u(a.x, a.y & 0xfffffu);
    let is_empty = wide_is_zero(fraction);
    let field = f64_field(a);
    let spare = select(0u, wide_clz(fraction) - 11u, field == 0);
    let digits = wide_shl(fraction, spare);
    let one = 0x3f800000u | (a.y & SIGN_BIT);
    let finite = (((digits.y << 3u) | (digits.x >> 29u)) & 0x7fffffu) | one;
    let top = select(finite, select(F32_NAN, F32_INFINITY, is_empty) | one, field == 0x7ff);
    let exponent = select(max(field, 1) - i32(spare) - 1023, PAIR_NOT_FINITE, field == 0x7ff);
    let scaled = vec4u((PAIR_BOX + u32(exponent)) | (a.y & SIGN_BIT), bitcast<u32>(pair_low_part(digits.x, one)), top, 0u);
    result = select(scaled, vec4u(a.y, 0u, 0u, 0u), is_empty & (field == 0));
  }
  return result;
}

// Rounds to 46 digits, so that a result that should be short, such as pow(2, 3), comes out exact. The low part is added to
// the bits of the high part, which are twice as close together just below a power of two.
fn pair_pack(a: vec4u) -> vec2u {
  let is_scaled = pair_is_scaled(a);
  let high = select(a.x, a.z, is_scaled);
  let units = bitcast<i32>(fma(bitcast<f32>(a.y), bitcast<f32>(0x95800000u - (high & 0xff800000u)), 0x1.8p23f)) - 0x4b400000;
  let low = units * select(128, 256, ((high << 9u) == 0u) & (units < 0));
  let size = f32_size(high);
  var bits = wide_add(vec2u(high << 29u, select((size >> 3u) + 0x38000000u, 0u, size == 0u)), vec2u(u32(low), u32(low >> 31u)));
  if (is_scaled) {
    let field = i32(bits.y >> 20u) + i32((a.x & ~SIGN_BIT) - PAIR_BOX);
    let digits = wide_shr(vec2u(bits.x, (bits.y & 0xfffffu) | 0x100000u), u32(clamp(1 - field, 0, 63)));
    let large = vec2u(0u, select(F64_INFINITY, F64_INFINITY | F64_QUIET, size > F32_INFINITY));
    bits = select(digits + vec2u(0u, u32(max(field - 1, 0)) << 20u), large, field > 2046);
  }
  return vec2u(bits.x, bits.y | (a.x & SIGN_BIT));
}

fn pair_from_f32(x: u32) -> vec4u {
  var result = vec4u(x, 0u, x, 0u);
  if (!pair_is_plain(x)) {
    let is_finite = f32_size(x) < F32_INFINITY;
    let digits = bitcast<u32>(f32(i32(f32_digits(x))));
    let exponent = select(PAIR_NOT_FINITE, i32(digits >> 23u) + f32_exponent(x) - 277, is_finite);
    let high = select(x, (digits & 0x7fffffu) | 0x3f800000u | (x & SIGN_BIT), is_finite);
    result = vec4u((PAIR_BOX + u32(exponent)) | (x & SIGN_BIT), 0u, high, 0u);
  }
  return result;
}

fn pair_from_word(signed_by: u32, size: u32) -> vec4u {
  let sign = select(1.0, -1.0, signed_by >= SIGN_BIT);
  return pair_plain(vec2f(f32(size & 0xffffff00u), -f32(size & 0xffu)) * sign);
}

fn pair_to_f32(a: vec4u) -> u32 {
  var bits = bitcast<u32>(pair_plus(bitcast<f32>(a.x), bitcast<f32>(a.y))) | (a.x & SIGN_BIT);
  if (pair_is_scaled(a)) {
    let rounded = bitcast<u32>(pair_plus(bitcast<f32>(a.z), bitcast<f32>(a.y)));
    let field = i32(f32_size(rounded) >> 23u) + i32((a.x & ~SIGN_BIT) - PAIR_BOX);
    let digits = bits_jam(((rounded & 0x7fffffu) | 0x800000u) << 2u, u32(max(1 - field, 0)));
    let large = select(F32_INFINITY, F32_NAN, f32_size(a.z) > F32_INFINITY);
    let finite = (u32(max(field - 1, 0)) << 23u) + round_shift(digits, 2u, ROUND_NEAREST, 0u);
    bits = select(finite, large, field > 254) | (a.x & SIGN_BIT);
  }
  return bits;
}
