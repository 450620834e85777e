// Exponentials, logarithms, powers and the hyperbolic functions.
#pragma once
#include "base.h"

// (1 + rest) * 2^exponent
template <class T> struct Exponential {
  T rest;
  int exponent;
  T value() const { return scale(1 + rest, exponent); }
  // Overflows or underflows only if the product does.
  T times(T factor) const { return scale(fma(rest, factor, factor), exponent); }
};

SHARED Exponential<T> exponential(T hi, T lo) {
  constexpr T limit = is_float<T> ? 170 : 1400;
  if (abs(hi) > limit) hi = with_sign(limit, hi), lo = 0;
  T k = rint(hi * log2_e<T>.hi);
  T r = fma(k, -ln2<T>.hi, hi) + fma(k, -ln2<T>.lo, lo);
  return {fma(r * r, exp_rest(r), r), is_nan(k) ? 0 : int(k)};
}

GENERIC Exponential<T> exponential(Pair<T> x) { return exponential(x.hi, x.lo); }
GENERIC T exp(T x) { return exponential(x, T(0)).value(); }
GENERIC T exp10(T x) { return exponential(ln10<T>.pair() * x).value(); }

GENERIC T exp2(T x) {
  constexpr T limit = 2 * bias<T> - 4;
  x = clamp(x, -limit, limit);
  T k = rint(x);
  T r = times(x - k, ln2<T>);
  return scale(1 + fma(r * r, exp_rest(r), r), is_nan(k) ? 0 : int(k));
}

SHARED T expm1(T x) {
  Exponential<T> e = exponential(x, T(0));
  if (e.exponent == 0) return with_sign(e.rest, x);
  if (e.exponent > 64) return e.value();
  T power = power_of_two<T>(e.exponent < -64 ? -64 : e.exponent);
  return fma(e.rest, power, power - 1);
}

// (1 + fraction) * 2^exponent, with the first factor between the square roots of 1/2 and 2.
template <class T> struct Reduced { T fraction, exponent; };

GENERIC Reduced<T> reduce_for_log(T x) {
  Parts<T> parts = parts_of(x);
  T m = parts.mantissa();
  bool high = m > root_2<T>.hi;
  return {(high ? m / 2 : m) - 1, T(parts.exponent + high)};
}

// log(1 + f) = 2 atanh(s) for s = f / (2 + f), and 2s = f - sf.
SHARED T log_near_one(T f) {
  T s = f / (2 + f), z = s * s;
  return fma(s, fma(z, log_rest(z), -f), f);
}

template <class T> struct Logarithm { T of_mantissa, exponent; };

SHARED Logarithm<T> logarithm(T x) {
  if (magnitude_of(x) == 0) return {-infinity<T>, 0};
  if (bits_of(x) >= bits_of(infinity<T>)) return {x == infinity<T> ? x : not_a_number<T>, 0};
  Reduced<T> r = reduce_for_log(x);
  return {log_near_one(r.fraction), r.exponent};
}

GENERIC T log(T x) {
  Logarithm<T> l = logarithm(x);
  return fma(l.exponent, ln2<T>.hi, fma(l.exponent, ln2<T>.lo, l.of_mantissa));
}

GENERIC T log2(T x) {
  Logarithm<T> l = logarithm(x);
  return fma(l.of_mantissa, log2_e<T>.hi, l.exponent);
}

GENERIC T log10(T x) {
  Logarithm<T> l = logarithm(x);
  return fma(l.exponent, log10_2<T>.hi, fma(l.of_mantissa, log10_e<T>.hi, l.exponent * log10_2<T>.lo));
}

SHARED T log1p(T x) {
  if (x > T(-0.29) && x < T(0.41)) return with_sign(log_near_one(x), x);
  T sum = 1 + x, result = log(sum);
  return sum > T(0.5) && sum < 16 ? result + (x - (sum - 1)) / sum : result;
}

// Of a positive finite x, with a dozen bits to spare.
SHARED Pair<T> fine_log(T x) {
  Reduced<T> r = reduce_for_log(x);
  T f = r.fraction, inverse = 1 / (2 + f), guess = f * inverse;
  Pair<T> s = {guess, fma(-guess, f, fma(guess, -2, f)) * inverse};
  Pair<T> z = s * s;
  Pair<T> factor = two_thirds<T>.pair() + Pair<T>{z.hi * log_fine_rest(z.hi), 0};
  Pair<T> sum = ln2<T>.pair() * r.exponent + (Pair<T>{2 * s.hi, 2 * s.lo} + s * z * factor);
  return exact_sum(sum.hi, sum.lo);
}

GENERIC bool is_odd(T integer) { return trunc(integer / 2) * 2 != integer; }

SHARED T pow(T x, T y) {
  if (y == 0 || x == 1) return 1;
  if (is_nan(x) || is_nan(y)) return x + y;
  bool whole = trunc(y) == y;
  T a = abs(x), result;
  if (a == 1 && whole) result = 1;
  else if (magnitude_of(x) == 0 || is_infinite(x)) result = (a > 1) == (y > 0) ? infinity<T> : 0;
  else if (x < 0 && !whole) return not_a_number<T>;
  else result = exponential(fine_log(a) * y).value();
  return sign_of(x) && whole && is_odd(y) ? -result : result;
}

GENERIC T powi(T x, int n) {
  T result = 1;
  ROLLED for (u32 rest = n < 0 ? -u32(n) : n; rest; rest >>= 1, x *= x) {
    if (rest & 1) result *= x;
  }
  return n < 0 ? 1 / result : result;
}

GENERIC T sinh(T x) {
  T a = abs(x);
  if (a > 20) return with_sign(exponential(a, T(0)).times(0.5), x);
  T e = expm1(a);
  return with_sign((e + e / (e + 1)) / 2, x);
}

GENERIC T cosh(T x) {
  T half = exponential(abs(x), T(0)).times(0.5);
  return half + T(0.25) / half;
}

GENERIC T tanh(T x) {
  T a = abs(x), e = expm1(a > 20 ? 40 : 2 * a);
  return with_sign(a > T(0.55) ? 1 - 2 / (e + 2) : e / (e + 2), x);
}

GENERIC T asinh(T x) {
  T a = abs(x);
  bool huge = a > T(0x1p28);
  T result = log1p(huge ? a : fma(a, a / (1 + sqrt(fma(a, a, 1))), a));
  return with_sign(huge ? result + (ln2<T>.hi - 1 / a) : result, x);
}

GENERIC T acosh(T x) {
  T t = x - 1;
  bool huge = x > T(0x1p28);
  T result = log1p(huge ? t : t + sqrt(fma(t, t, 2 * t)));
  return x < 1 ? not_a_number<T> : huge ? result + ln2<T>.hi : result;
}

GENERIC T atanh(T x) {
  T a = abs(x);
  return a > 1 ? not_a_number<T> : with_sign(log1p(2 * a / (1 - a)) / 2, x);
}
