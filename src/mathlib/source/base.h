// Bits, scaling, polynomials and double-length arithmetic, for float and double alike.
#pragma once

#define INLINE static inline __attribute__((always_inline))
#define GENERIC template <class T> INLINE
// One copy in the PTX, however many functions call it.
#define SHARED template <class T> static __attribute__((noinline))
#define ROLLED _Pragma("nounroll")
#ifdef __NVPTX__
#define CONSTANT_SPACE __attribute__((address_space(4)))
#else
#define CONSTANT_SPACE
#endif
#define TABLE static const CONSTANT_SPACE

using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

template <class T> struct Format;
template <> struct Format<float> { using Bits = u32; };
template <> struct Format<double> { using Bits = u64; };
template <class T> using Bits = typename Format<T>::Bits;
template <class T> constexpr bool is_float = sizeof(T) == 4;
template <class T> constexpr int width = 8 * sizeof(T);
template <class T> constexpr int fraction_bits = is_float<T> ? 23 : 52;
template <class T> constexpr int bias = is_float<T> ? 127 : 1023;
template <class T> constexpr Bits<T> unit = Bits<T>(1) << fraction_bits<T>;
template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T not_a_number = __builtin_nanf("");

#define BUILT_IN(name, call) \
  template <class T, class... Rest> INLINE T name(T x, Rest... rest) { \
    if constexpr (is_float<T>) return __builtin_##call##f(x, T(rest)...); \
    else return __builtin_##call(x, T(rest)...); \
  }
BUILT_IN(fma, fma)
BUILT_IN(abs, fabs)
BUILT_IN(sqrt, sqrt)
BUILT_IN(rint, rint)
BUILT_IN(trunc, trunc)
BUILT_IN(floor, floor)
BUILT_IN(ceil, ceil)
BUILT_IN(fmin, fmin)
BUILT_IN(fmax, fmax)

GENERIC Bits<T> bits_of(T x) { return __builtin_bit_cast(Bits<T>, x); }
GENERIC T from_bits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }
GENERIC Bits<T> magnitude_of(T x) { return bits_of(x) << 1 >> 1; }
GENERIC bool sign_of(T x) { return bits_of(x) >> (width<T> - 1); }
GENERIC bool is_nan(T x) { return x != x; }
GENERIC bool is_finite(T x) { return abs(x) < infinity<T>; }
GENERIC bool is_infinite(T x) { return abs(x) == infinity<T>; }
GENERIC T with_sign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
GENERIC T clamp(T x, T low, T high) { return x < low ? low : x > high ? high : x; }
INLINE int leading_zeros(u32 x) { return __builtin_clzg(x, 32); }
INLINE int leading_zeros(u64 x) { return __builtin_clzg(x, 64); }
INLINE u32 high_product(u32 a, u32 b) { return u64(a) * b >> 32; }
INLINE u64 high_product(u64 a, u64 b) { return (unsigned __int128)a * b >> 64; }

GENERIC T power_of_two(int n) { return from_bits<T>(Bits<T>(n + bias<T>) << fraction_bits<T>); }

// For x near 1, and n up to twice the range of exponents.
GENERIC T scale(T x, int n) { return x * power_of_two<T>(n >> 1) * power_of_two<T>(n - (n >> 1)); }

// A finite magnitude other than zero. Only integers are used, so denormals survive a device that flushes them.
template <class T> struct Parts {
  Bits<T> significand;
  int exponent;
  // In [1, 2).
  T mantissa() const { return from_bits<T>(significand - unit<T> + bits_of(T(1))); }
};

GENERIC Parts<T> parts_of(T x) {
  Bits<T> bits = magnitude_of(x);
  int shift = bits < unit<T> ? leading_zeros(bits) - (width<T> - 1 - fraction_bits<T>) : 0;
  bits <<= shift;
  return {(bits & (unit<T> - 1)) | unit<T>, int(bits >> fraction_bits<T>) - bias<T> - shift};
}

// Highest power first. Floats are unrolled for speed; doubles loop, as each of their steps is long in a shader.
template <class... Rest> INLINE float horner(float x, float sum, Rest... rest) {
  ((sum = fma(sum, x, rest)), ...);
  return sum;
}

static __attribute__((noinline)) double horner(double x, const CONSTANT_SPACE double* terms, int count) {
  double sum = terms[0];
  ROLLED for (int i = 1; i < count; ++i) sum = fma(sum, x, terms[i]);
  return sum;
}

template <int count> INLINE double horner(double x, const CONSTANT_SPACE double (&terms)[count]) {
  return horner(x, terms, count);
}

// The unrounded sum hi + lo.
template <class T> struct Pair { T hi, lo; };

// The sum of three parts, each far below the one before.
template <class T> struct Constant {
  T hi, lo, lowest;
  constexpr Pair<T> pair() const { return {hi, lo}; }
};

// Exact when a is zero or the larger.
GENERIC Pair<T> exact_sum(T a, T b) {
  T hi = a + b;
  return {hi, a - hi + b};
}

GENERIC Pair<T> exact_product(T a, T b) {
  T hi = a * b;
  return {hi, fma(a, b, -hi)};
}

// The left side must be zero or the larger.
GENERIC Pair<T> operator+(Pair<T> a, Pair<T> b) {
  Pair<T> sum = exact_sum(a.hi, b.hi);
  return {sum.hi, sum.lo + (a.lo + b.lo)};
}

GENERIC Pair<T> operator*(Pair<T> a, T b) {
  Pair<T> product = exact_product(a.hi, b);
  return {product.hi, fma(a.lo, b, product.lo)};
}

GENERIC Pair<T> operator*(Pair<T> a, Pair<T> b) {
  Pair<T> product = a * b.hi;
  return {product.hi, fma(a.hi, b.lo, product.lo)};
}

GENERIC T times(T x, Constant<T> c) { return fma(x, c.hi, x * c.lo); }

#include "fits.h"
