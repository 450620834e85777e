// Rounding, exponents, remainders, roots and norms.
#pragma once
#include "base.h"

GENERIC bool is_ordinary(T x) { return magnitude_of(x) - 1 < bits_of(infinity<T>) - 1; }

GENERIC T round(T x) {
  T whole = trunc(x);
  return abs(x - whole) >= T(0.5) ? whole + with_sign(T(1), x) : whole;
}

GENERIC T fdim(T x, T y) { return x <= y ? 0 : x - y; }

GENERIC T modf(T x, T* whole) {
  *whole = trunc(x);
  return with_sign(is_infinite(x) ? 0 : x - trunc(x), x);
}

GENERIC T nextafter(T x, T y) {
  if (is_nan(x) || is_nan(y)) return x + y;
  if (x == y) return y;
  if (magnitude_of(x) == 0) return with_sign(from_bits<T>(1), y);
  return from_bits<T>(bits_of(x) + ((x < y) != sign_of(x) ? 1 : -1));
}

SHARED T ldexp(T x, int n) {
  if (!is_ordinary(x)) return x;
  Parts<T> parts = parts_of(x);
  int exponent = clamp(parts.exponent + clamp(n, -4096, 4096), -bias<T> - 64, bias<T> + 1);
  return with_sign(scale(parts.mantissa(), exponent), x);
}

GENERIC T frexp(T x, int* exponent) {
  Parts<T> parts = parts_of(x);
  *exponent = is_ordinary(x) ? parts.exponent + 1 : 0;
  return is_ordinary(x) ? with_sign(parts.mantissa() / 2, x) : x;
}

GENERIC int ilogb(T x) {
  return is_ordinary(x) ? parts_of(x).exponent : is_infinite(x) ? __INT_MAX__ : -__INT_MAX__ - 1;
}

GENERIC T logb(T x) { return is_ordinary(x) ? T(parts_of(x).exponent) : is_finite(x) ? -infinity<T> : abs(x); }

// Of the magnitudes: the exact remainder, and the low bits of the quotient.
template <class T> struct Division {
  T remainder;
  u32 quotient;
};

SHARED Division<T> divide(T x, T y) {
  if (!is_finite(x) || is_nan(y) || magnitude_of(y) == 0) return {not_a_number<T>, 0};
  if (magnitude_of(x) < magnitude_of(y)) return {abs(x), 0};
  Parts<T> dividend = parts_of(x), divisor = parts_of(y);
  Bits<T> rest = dividend.significand;
  u32 quotient = 0;
  ROLLED for (int step = dividend.exponent; step >= divisor.exponent; --step) {
    bool fits = rest >= divisor.significand;
    quotient = 2 * quotient + fits;
    rest = 2 * (fits ? rest - divisor.significand : rest);
  }
  return {ldexp(T(rest), divisor.exponent - fraction_bits<T> - 1), quotient};
}

GENERIC T fmod(T x, T y) { return with_sign(divide(x, y).remainder, x); }

GENERIC T remquo(T x, T y, int* quotient) {
  Division<T> d = divide(x, y);
  T other = abs(y) - d.remainder;
  bool up = other < d.remainder || (other == d.remainder && d.quotient & 1);
  int low_bits = (d.quotient + up) & 7;
  *quotient = sign_of(x) != sign_of(y) ? -low_bits : low_bits;
  T result = up ? -other : d.remainder;
  return sign_of(x) ? -result : result;
}

GENERIC T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

SHARED T cbrt(T x) {
  if (!is_ordinary(x)) return x;
  Parts<T> parts = parts_of(x);
  int third = u32(parts.exponent + 1200) / 3 - 400;
  T m = parts.mantissa() * power_of_two<T>(parts.exponent - 3 * third);
  // A parabola gives five bits on [1, 8), and each of Newton's steps doubles them.
  T root = fma(fma(m, -0.0126, 0.248), m, 0.795);
  ROLLED for (int step = 0; step < (is_float<T> ? 3 : 4); ++step) {
    Pair<T> square = exact_product(root, root);
    root -= fma(square.lo, root, fma(square.hi, root, -m)) / (3 * square.hi);
  }
  return with_sign(root * power_of_two<T>(third), x);
}

GENERIC T rcbrt(T x) { return 1 / cbrt(x); }
GENERIC T rsqrt(T x) { return 1 / sqrt(x); }

// Scales by the largest element, so that no square overflows or underflows. `each` visits the elements.
template <bool reciprocal, class T, class Each> INLINE T length(Each each) {
  T largest = 0, sum = 0;
  each([&](T x) { largest = fmax(largest, abs(x)); });
  if (is_infinite(largest)) return reciprocal ? 0 : largest;
  int exponent = clamp(int(bits_of(largest) >> fraction_bits<T>) - bias<T>, 1 - bias<T>, bias<T> - 1);
  T down = power_of_two<T>(-exponent);
  each([&](T x) { sum = fma(x * down, x * down, sum); });
  return reciprocal ? rsqrt(sum) * down : sqrt(sum) * power_of_two<T>(exponent);
}

template <bool reciprocal, class T, class... Rest> INLINE T length_of(T x, Rest... rest) {
  return length<reciprocal, T>([=](auto visit) { visit(x), (visit(rest), ...); });
}

template <bool reciprocal, class T> INLINE T length_of_array(int count, const T* elements) {
  return length<reciprocal, T>([=](auto visit) { ROLLED for (int i = 0; i < count; ++i) visit(elements[i]); });
}
