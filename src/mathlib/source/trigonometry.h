// The circular functions and their inverses.
#pragma once
#include "base.h"

// quarters * pi / 2 + rest
template <class T> struct Angle {
  T rest;
  int quarters;
};

// Multiplies the significand by the three words of 2 / pi that decide the quadrant and the fraction of it.
GENERIC Angle<T> reduce_huge(T x) {
  using Word = Bits<T>;
  constexpr int n = width<T>;
  const CONSTANT_SPACE Word* table;
  if constexpr (is_float<T>) table = two_over_pi_32;
  else table = two_over_pi_64;
  Word m = (bits_of(x) & (unit<T> - 1)) | unit<T>;
  u32 first_bit = int(magnitude_of(x) >> fraction_bits<T>) - bias<T> - fraction_bits<T> - 2 + n;
  u32 index = first_bit / n, shift = first_bit % n;
  Word high = 0, low = 0, carry = 0;
  ROLLED for (int i = 2; i >= 0; --i) {
    Word word = table[index + i] << shift | table[index + i + 1] >> 1 >> (n - 1 - shift);
    low = high;
    high = m * word + carry;
    carry = high_product(m, word) + (high < carry);
  }
  int quarters = high >> (n - 2);
  high = high << 2 | low >> (n - 2);
  low <<= 2;
  bool past_half = high >> (n - 1);
  if (past_half) high = ~high, low = ~low, ++quarters;
  int zeros = leading_zeros(high | 1);
  constexpr Word quarter_pi = 0xc90fdaa22168c235 >> (64 - n);
  T rest = T(high_product(high << zeros | low >> 1 >> (n - 1 - zeros), quarter_pi)) * power_of_two<T>(1 - n - zeros);
  return {past_half != sign_of(x) ? -rest : rest, sign_of(x) ? -quarters : quarters};
}

SHARED Angle<T> radians(T x) {
  if (abs(x) < T(is_float<T> ? 0x1p15 : 0x1p30)) {
    T k = rint(x * two_over_pi<T>.hi);
    T rest = fma(k, -half_pi<T>.lowest, fma(k, -half_pi<T>.lo, fma(k, -half_pi<T>.hi, x)));
    return {k == 0 ? x : rest, int(k)};
  }
  return is_finite(x) ? reduce_huge(x) : Angle<T>{not_a_number<T>, 0};
}

SHARED Angle<T> half_turns(T x) {
  T within_turn = fma(trunc(x / 2), -2, x), k = rint(2 * within_turn);
  return {times(fma(k, -0.5, within_turn), pi<T>), is_nan(k) ? 0 : int(k)};
}

SHARED T sine(T r, int quarters) {
  T z = r * r;
  T result = quarters & 1 ? fma(z, cos_rest(z), 1) : with_sign(fma(z * r, sin_rest(z), r), r);
  return quarters & 2 ? -result : result;
}

GENERIC T sine(Angle<T> a) { return sine(a.rest, a.quarters); }
GENERIC T cosine(Angle<T> a) { return sine(a.rest, a.quarters + 1); }
GENERIC T sin(T x) { return sine(radians(x)); }
GENERIC T cos(T x) { return cosine(radians(x)); }

GENERIC T tan(T x) {
  Angle<T> a = radians(x);
  return sine(a) / cosine(a);
}

GENERIC void sincos(T x, T* s, T* c) {
  Angle<T> a = radians(x);
  *s = sine(a);
  *c = cosine(a);
}

GENERIC T sinpi(T x) {
  T result = sine(half_turns(x));
  return result == 0 ? with_sign(result, x) : result;
}

GENERIC T cospi(T x) {
  T result = cosine(half_turns(x));
  return result == 0 ? 0 : result;
}

GENERIC void sincospi(T x, T* s, T* c) {
  *s = sinpi(x);
  *c = cospi(x);
}

GENERIC T minus(Constant<T> c, T x) { return c.hi - (x - c.lo); }

SHARED T atan_to_one(T x) {
  T z = x * x;
  return fma(z * x, atan_rest(z), x);
}

GENERIC T atan(T x) {
  T a = abs(x), angle = atan_to_one(a > 1 ? 1 / a : a);
  return with_sign(a > 1 ? minus(half_pi<T>, angle) : angle, x);
}

GENERIC T atan2(T y, T x) {
  if (is_nan(x) || is_nan(y)) return x + y;
  T low = fmin(abs(x), abs(y)), high = fmax(abs(x), abs(y));
  T angle = atan_to_one(high == 0 ? 0 : low == high ? 1 : low / high);
  if (abs(y) > abs(x)) angle = minus(half_pi<T>, sign_of(x) ? -angle : angle);
  else if (sign_of(x)) angle = minus(pi<T>, angle);
  return with_sign(angle, y);
}

// asin(a) up to a half, and acos(a) / 2 beyond.
SHARED T folded_asin(T a) {
  T z = a > T(0.5) ? (1 - a) / 2 : a * a;
  T root = a > T(0.5) ? sqrt(z) : a;
  return fma(z * root, asin_rest(z), root);
}

GENERIC T asin(T x) {
  T angle = folded_asin(abs(x));
  return with_sign(abs(x) > T(0.5) ? minus(half_pi<T>, 2 * angle) : angle, x);
}

GENERIC T acos(T x) {
  T angle = folded_asin(abs(x));
  return x > T(0.5) ? 2 * angle : x < T(-0.5) ? minus(pi<T>, 2 * angle) : minus(half_pi<T>, with_sign(angle, x));
}
