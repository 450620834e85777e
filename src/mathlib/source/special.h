// The error and gamma functions.
#pragma once
#include "exponentials.h"
#include "trigonometry.h"

// exp(a^2) erfc(a) for a >= 0. It is close to 1 / (1 + 2a), and the rest is smooth in (a - 4) / (a + 4).
SHARED T scaled_erfc(T a) {
  if (a > T(0x1p60)) return inverse_root_pi<T>.hi / a;
  T inverse = 1 / (a + 4), t = (a - 4) * inverse;
  t = fma(fma(-t, a, fma(t + 1, -4, a)), inverse, t);
  T rest = erfcx_rest(t), half_inverse = T(0.5) / (a + T(0.5)), guess = fma(rest, half_inverse, half_inverse);
  return fma(fma(-2 * guess, a, 1) - guess + rest, half_inverse, guess);
}

SHARED T erfc(T x) {
  T tail = exponential(exact_product(x, -x)).times(scaled_erfc(abs(x)));
  return x < 0 ? 2 - tail : tail;
}

GENERIC T erf(T x) { return abs(x) < 1 ? fma(x, erf_rest(x * x), x) : with_sign(1 - erfc(abs(x)), x); }

GENERIC T erfcx(T x) {
  T tail = scaled_erfc(abs(x));
  return x < 0 ? exponential(exact_product(x, x)).times(2) - tail : tail;
}

GENERIC T normcdf(T x) {
  T tail = exponential(exact_product(x, -x / 2)).times(scaled_erfc(abs(x) * root_half<T>.hi) / 2);
  return x > 0 ? 1 - tail : tail;
}

// erfinv(x), given also 1 - x^2, which the caller knows more exactly.
SHARED T inverse_erf(T x, T complement) {
  T w = -log(complement);
  if (w < 4) return x * erfinv_centre(w);
  T s = sqrt(w);
  return x * (s < 4 ? erfinv_tail(s) : is_finite(s) ? s * erfinv_far(1 / s) : s);
}

GENERIC T erfinv(T x) { return inverse_erf(x, fma(x, -x, 1)); }
GENERIC T erfcinv(T q) { return inverse_erf(1 - q, fma(q, -q, 2 * q)); }
GENERIC T normcdfinv(T p) { return inverse_erf(2 * p - 1, 4 * fma(p, -p, p)) * root_2<T>.hi; }

// Stirling's series, for a >= 8.
SHARED Pair<T> large_log_gamma(T a) {
  T inverse = 1 / a;
  Pair<T> log_a = fine_log(a);
  Pair<T> sum = Pair<T>{log_a.hi - 1, log_a.lo} * a + Pair<T>{-log_a.hi / 2, -log_a.lo / 2} + log_root_2pi<T>.pair();
  return exact_sum(sum.hi, fma(inverse, stirling_rest(inverse * inverse), sum.lo));
}

GENERIC T positive_log_gamma(T a) {
  if (a >= 8) {
    T result = large_log_gamma(a).hi;
    return is_nan(result) ? infinity<T> : result;
  }
  // Steps to [1, 3], where the zeros at 1 and 2 are factored out.
  T product = a < 1 ? a : 1;
  ROLLED for (; a > 3; a -= 1) product *= a - 1;
  T from_one = a < 1 ? a : a - 1, from_two = a < 1 ? a - 1 : a - 2, steps = log(product);
  return fma(from_one * from_two, lgamma_ratio(from_two), a < 1 ? -steps : steps);
}

GENERIC T lgamma(T x) {
  T a = abs(x);
  if (!is_finite(x)) return a;
  T result = positive_log_gamma(a);
  if (x > T(-0x1p-60)) return result;
  return trunc(x) == x ? infinity<T> : -log(abs(sinpi(a)) * a / pi<T>.hi) - result;
}

GENERIC T tgamma(T x) {
  if (is_nan(x) || (x < 0 && trunc(x) == x)) return not_a_number<T>;
  if (abs(x) >= 8) {
    Pair<T> l = large_log_gamma(fmin(abs(x), 256));
    if (x > 0) return exponential(l).value();
    return exponential(-l.hi, -l.lo).times(pi<T>.hi / (-x * sinpi(x)));
  }
  // Steps to 1 + t, with t within a half of zero.
  T n = rint(x), t = n == 0 ? x : x - n, product = 1;
  ROLLED for (T k = fmin(n, 1); k < fmax(n, 1); k += 1) product *= k == 0 ? t : t + k;
  T inverse = fma(t, rgamma_rest(t), 1);
  return n > 0 ? product / inverse : 1 / (product * inverse);
}
