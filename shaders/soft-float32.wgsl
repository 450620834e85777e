// IEEE 754 single precision on bit patterns. Native f32 only supplies estimates, which integer remainders correct.

fn soft_round(signed_by: u32, exponent: i32, digits: u32, mode: u32) -> u32 {
  return float_round(signed_by, exponent, digits, mode, 8u, 23u);
}

fn soft_add(a: u32, b: u32, mode: u32) -> u32 {
  let big = select(a, b, f32_size(a) < f32_size(b));
  let small = a ^ b ^ big;
  let aligned = bits_jam(f32_digits(small) << 6u, u32(f32_exponent(big) - f32_exponent(small)));
  let digits = (f32_digits(big) << 6u) + select(aligned, 0u - aligned, (a ^ b) >= SIGN_BIT);
  let opposites = (a ^ b) == SIGN_BIT;
  let finite = soft_round(select(big, round_zero_sign(mode), opposites), f32_exponent(big) + 1, digits, mode);
  return select(finite, select(big, F32_NAN, opposites | (f32_size(big) > F32_INFINITY)), f32_size(big) >= F32_INFINITY);
}

fn soft_fma(a: u32, b: u32, c: u32, mode: u32) -> u32 {
  let product = wide_mad(f32_digits(a) << 7u, f32_digits(b) << 6u, 0u);
  let addend = vec2u(0u, f32_digits(c) << 4u);
  let vanishes = wide_is_zero(product);
  let lead = select(f32_exponent(a) + f32_exponent(b) - 127, 0, vanishes) - f32_exponent(c);
  let opposed = a ^ b ^ c;
  let aligned = wide_jam(select(product, addend, lead > 0), u32(abs(lead)));
  let sum = wide_add(select(addend, product, lead > 0), wide_signed(aligned, opposed));
  let cancelled = wide_is_zero(sum) & (opposed >= SIGN_BIT);
  let signed_by = select(select(c, a ^ b, lead > 0) ^ sum.y, round_zero_sign(mode), cancelled);
  let finite = float_round_wide(signed_by, f32_exponent(c) + max(lead, 0) + 4, wide_signed(sum, sum.y), mode, 8u, 23u);

  let factor = max(f32_size(a), f32_size(b));
  let largest = max(factor, f32_size(c));
  let infinite = factor == F32_INFINITY;
  let clashes = (f32_size(c) == F32_INFINITY) & (opposed >= SIGN_BIT);
  let is_nan = (largest > F32_INFINITY) | (infinite & (vanishes | clashes));
  return select(finite, float_not_finite(select(c, a ^ b, infinite), is_nan, 8u, 23u), largest >= F32_INFINITY);
}

// The addend is the zero that changes no product.
fn soft_mul(a: u32, b: u32, mode: u32) -> u32 {
  return soft_fma(a, b, round_zero_sign(mode) ^ SIGN_BIT, mode);
}

// How far a denormal's digits must move to have their top bit where a normal number's is.
fn soft_spare(x: u32) -> u32 {
  return bits_clz(f32_digits(x)) - 8u;
}

fn soft_div(a: u32, b: u32, mode: u32) -> u32 {
  let x = f32_digits(a) << soft_spare(a);
  let y = f32_digits(b) << soft_spare(b);
  let guess = u32(f32(x) / f32(y) * 0x1p26f) - 120u;
  let rest = (x << 26u) - guess * y;
  let digits = select(((guess + rest / y) << 1u) | min(rest % y, 1u), 0u, (x == 0u) | (f32_size(b) == F32_INFINITY));
  let exponent = f32_exponent(a) - f32_exponent(b) + i32(soft_spare(b) - soft_spare(a)) + 130;
  let is_nan = (max(f32_size(a), f32_size(b)) > F32_INFINITY) | (f32_size(a) == f32_size(b));
  let is_finite = (f32_size(a) < F32_INFINITY) & (f32_size(b) - 1u < F32_INFINITY);
  return select(float_not_finite(a ^ b, is_nan, 8u, 23u), soft_round(a ^ b, exponent, digits, mode), is_finite);
}

fn soft_sqrt(a: u32, mode: u32) -> u32 {
  let doubled = f32_exponent(a) - i32(soft_spare(a)) + 127;
  let x = f32_digits(a) << (soft_spare(a) + u32(doubled & 1));
  let guess = u32(sqrt(f32(x) * 0x1p25f));
  let nearest = guess + u32(i32(round(f32(i32((x << 25u) - guess * guess)) / f32(2u * guess))));
  let rest = i32((x << 25u) - nearest * nearest);
  let root = soft_round(0u, (doubled >> 1u) + 5, 2u * nearest + u32(sign(rest)), mode);
  return select(select(root, F32_NAN, a > F32_INFINITY), a, (f32_size(a) == 0u) | (a == F32_INFINITY));
}

fn soft_flush(x: u32) -> u32 {
  return select(x, x & SIGN_BIT, (x & F32_INFINITY) == 0u);
}

fn atomic_sum_exact_f32(a: u32, b: u32) -> u32 {
  return soft_add(soft_flush(a), soft_flush(b), ROUND_NEAREST + ROUND_FLUSH);
}
