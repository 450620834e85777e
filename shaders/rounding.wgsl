// Rounding, and conversions among the formats of at most 32 bits. A sign is the top bit of a word.

const ROUND_NEAREST = 0u;
const ROUND_ZERO = 1u;
const ROUND_DOWN = 2u;
const ROUND_UP = 3u;
const ROUND_AWAY = 4u;
// Sets the last bit of an inexact result, so that rounding it again to fewer bits is as good as rounding once.
const ROUND_ODD = 5u;
// Added to a mode of float_round: a result is zero if it is denormal once rounded to the digits of a normal number.
const ROUND_FLUSH = 8u;
const SIGN_BIT = 0x80000000u;
const F32_INFINITY = 0x7f800000u;
const F32_NAN = 0x7fffffffu;

// What to add to the bits under the mask, so that they carry into the last kept bit when the size must go up.
fn round_bias(mode: u32, signed_by: u32, mask: u32, last: u32) -> u32 {
  let outwards = (mode == ROUND_UP - (signed_by >> 31u)) | ((mode == ROUND_ODD) & (last == 0u));
  let halfway = (mask >> 1u) + select(last, 1u, mode == ROUND_AWAY);
  return select(select(0u, mask, outwards), halfway, (mode == ROUND_NEAREST) | (mode == ROUND_AWAY));
}

fn round_shift(size: u32, places: u32, mode: u32, signed_by: u32) -> u32 {
  return (size + round_bias(mode, signed_by, (1u << places) - 1u, (size >> places) & 1u)) >> places;
}

// One if an overflow gives the largest finite number, zero if it gives infinity.
fn round_stays_finite(mode: u32, signed_by: u32) -> u32 {
  return u32(round_bias(mode, signed_by, 3u, 1u) == 0u);
}

// The sign of a sum of opposites.
fn round_zero_sign(mode: u32) -> u32 {
  return select(0u, SIGN_BIT, mode % ROUND_FLUSH == ROUND_DOWN);
}

// Rounds digits * 2^(exponent - 157), with digits below 2^31, to a format of e exponent bits and f fraction bits.
fn float_round(signed_by: u32, exponent: i32, digits: u32, modes: u32, e: u32, f: u32) -> u32 {
  let mode = modes % ROUND_FLUSH;
  let flushes = modes >= ROUND_FLUSH;
  let lowest = i32(!flushes);
  let spare = bits_clz(digits) - 1u;
  let top = (1 << e) - 1;
  let field = exponent - i32(spare) - 127 + (top >> 1u);
  let aligned = bits_jam(digits << spare, u32(max(lowest - field, 0)));
  let size = (u32(clamp(field, lowest, top) - 1) << f) + round_shift(aligned, 30u - f, mode, signed_by);
  let limited = min(size, (u32(top) << f) - round_stays_finite(mode, signed_by));
  return select(limited, 0u, (digits == 0u) | (flushes & ((field < 0) | (size < (1u << f))))) | ((signed_by >> 31u) << (e + f));
}

// Rounds digits * 2^(exponent - 190).
fn float_round_wide(signed_by: u32, exponent: i32, digits: vec2u, mode: u32, e: u32, f: u32) -> u32 {
  let spare = wide_clz(digits);
  return float_round(signed_by, exponent - i32(spare), wide_jam(wide_shl(digits, spare), 33u).x, mode, e, f);
}

fn float_from_wide(signed_by: u32, size: vec2u, mode: u32, e: u32, f: u32) -> u32 {
  return float_round_wide(signed_by, 190, size, mode, e, f);
}

fn float_not_finite(signed_by: u32, is_nan: bool, e: u32, f: u32) -> u32 {
  return select((((signed_by >> 31u) << e) | ((1u << e) - 1u)) << f, (1u << (e + f)) - 1u, is_nan);
}

fn f32_size(x: u32) -> u32 {
  return x & ~SIGN_BIT;
}

// A finite f32 is its digits * 2^(its exponent - 150).
fn f32_digits(x: u32) -> u32 {
  return (x & 0x7fffffu) | select(0x800000u, 0u, (x & F32_INFINITY) == 0u);
}

fn f32_exponent(x: u32) -> i32 {
  return max(i32((x >> 23u) & 0xffu), 1);
}

fn f32_narrow(x: u32, mode: u32, e: u32, f: u32) -> u32 {
  let finite = float_round(x, f32_exponent(x) + 7, f32_digits(x), mode, e, f);
  return select(finite, float_not_finite(x, f32_size(x) > F32_INFINITY, e, f), f32_size(x) >= F32_INFINITY);
}

// Drops the low bits, for bf16 and tf32.
fn f32_shorten(x: u32, mode: u32, places: u32) -> u32 {
  return select(round_shift(x, places, mode, x), F32_NAN >> places, f32_size(x) > F32_INFINITY);
}

fn f16_to_f32(bits: u32) -> f32 {
  let size = bits & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  let widened = select(normal, bitcast<u32>(f32(i32(size)) * 0x1p-24f), size < 0x400u);
  return bitcast<f32>(widened | ((bits << 16u) & SIGN_BIT));
}

fn f32_to_f16(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let size = f32_size(bits);
  let normal = min(round_shift(size - 0x38000000u, 13u, ROUND_NEAREST, 0u), 0x7c00u);
  let denormal = bitcast<u32>(f32_hidden(bitcast<f32>(size)) + 0.5) & 0x7ffu;
  return select(select(normal, denormal, size < 0x38800000u) | ((bits >> 16u) & 0x8000u), 0x7fffu, size > F32_INFINITY);
}

// For devices whose own conversions follow IEEE 754. Their compilers would drop a pack that is unpacked again.
fn f16_unpack(bits: u32) -> f32 {
  return unpack2x16float(bits).x;
}

fn f16_unpack_high(bits: u32) -> f32 {
  return unpack2x16float(bits).y;
}

fn f16_pack(low: f32, high: f32) -> u32 {
  return pack2x16float(vec2f(low, high)) ^ run_time_zero();
}

// The 8-bit formats always saturate. Numbers of e4m3 also fill its top exponent, so it is rounded as if it had five bits.
fn f32_to_fp8(x: u32, rebias: i32, f: u32, largest: u32) -> u32 {
  let size = min(float_round(0u, f32_exponent(x) + 7 - rebias, f32_digits(x), ROUND_NEAREST, 5u, f), largest);
  return select(size | ((x >> 24u) & 0x80u), 0x7fu, f32_size(x) > F32_INFINITY);
}

fn f32_to_e4m3(x: u32) -> u32 {
  return f32_to_fp8(x, 8, 3u, 0x7eu);
}

fn f32_to_e5m2(x: u32) -> u32 {
  return f32_to_fp8(x, 0, 2u, 0x7bu);
}

fn e4m3_to_f16(x: u32) -> u32 {
  let size = x & 0x7fu;
  let widened = select((size << 7u) + 0x2000u, f32_to_f16(f32(size) * 0x1p-9f), size < 8u);
  return select(widened | ((x & 0x80u) << 8u), 0x7fffu, size == 0x7fu);
}

// The product of two halves is exact, so one addition rounded to odd gives f32 bits that round to the right half.
fn half_fma(a: f32, b: f32, c: f32) -> u32 {
  let product = a * b;
  let sum = f32_hidden(product + c);
  let error = f32_sum_error(product, c, sum);
  let bits = bitcast<u32>(sum);
  return select(bits, (bits - ((bits ^ bitcast<u32>(error)) >> 31u)) | 1u, f32_is_correction(error));
}

// Rounding twice goes wrong only where the first rounding lands on a tie of the second. `tie` is the bit below a
// normal half's last, and `denormals` the bits of the least size at which that holds.
fn half_may_tie(sum: f32, tie: u32, denormals: u32) -> bool {
  return ((bitcast<u32>(sum) & (2u * tie - 1u)) == tie) | (abs(sum) < bitcast<f32>(denormals));
}

// The loop runs once. It keeps drivers from predicating the rare case.
fn half_fma_single(a: f32, b: f32, c: f32, tie: u32, denormals: u32) -> u32 {
  var bits = bitcast<u32>(fma(a, b, c));
  if (half_may_tie(bitcast<f32>(bits), tie, denormals)) {
    loop {
      bits = half_fma(a, b, c);
      if (run_time_zero() != 1u) { break; }
    }
  }
  return bits;
}

// Every tie ends in twelve zeros, which is quicker to rule out.
fn half_fma_pair(a0: f32, b0: f32, c0: f32, a1: f32, b1: f32, c1: f32, tie: u32, denormals: u32) -> vec2u {
  let sums = vec2f(fma(a0, b0, c0), fma(a1, b1, c1));
  var bits = bitcast<vec2u>(sums);
  if (min(bits.x << 20u, bits.y << 20u) == 0u) {
    if (half_may_tie(sums.x, tie, denormals) | half_may_tie(sums.y, tie, denormals)) {
      bits = vec2u(half_fma(a0, b0, c0), half_fma(a1, b1, c1));
    }
  }
  return bits;
}

// For devices whose own halves follow IEEE 754. Each result is hidden, so that no two operations are merged.
fn f16x2_add(a: u32, b: u32) -> u32 {
  return bitcast<u32>(bitcast<vec2h>(a) + bitcast<vec2h>(b)) ^ run_time_zero();
}

fn f16x2_sub(a: u32, b: u32) -> u32 {
  return bitcast<u32>(bitcast<vec2h>(a) - bitcast<vec2h>(b)) ^ run_time_zero();
}

fn f16x2_mul(a: u32, b: u32) -> u32 {
  return bitcast<u32>(bitcast<vec2h>(a) * bitcast<vec2h>(b)) ^ run_time_zero();
}

fn f16x2_fma(a: u32, b: u32, c: u32) -> u32 {
  return bitcast<u32>(fma(bitcast<vec2h>(a), bitcast<vec2h>(b), bitcast<vec2h>(c))) ^ run_time_zero();
}

fn atomic_sum_f16x2(a: u32, b: u32) -> u32 {
  return f32_to_f16(f16_to_f32(a) + f16_to_f32(b)) | (f32_to_f16(f16_to_f32(a >> 16u) + f16_to_f32(b >> 16u)) << 16u);
}

fn bf16_sum(a: u32, b: u32) -> u32 {
  let sizes = vec2u(a, b) & vec2u(0x7fffu);
  // An f32 has digits enough for rounding twice to do no harm, but the device may flush denormals and lose NaNs.
  if (all((sizes - 0x1000u < vec2u(0x6e00u)) | (sizes == vec2u()))) {
    let sum = bitcast<u32>(bitcast<f32>(a << 16u) + bitcast<f32>(b << 16u));
    return select((sum + 0x7fffu + ((sum >> 16u) & 1u)) >> 16u, a & b & 0x8000u, (sum << 1u) == 0u);
  }
  return f32_shorten(soft_add(a << 16u, b << 16u, ROUND_NEAREST), ROUND_NEAREST, 16u);
}

fn atomic_sum_bf16x2(a: u32, b: u32) -> u32 {
  return bf16_sum(a, b) | (bf16_sum(a >> 16u, b >> 16u) << 16u);
}
