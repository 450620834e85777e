// CUDA's additions to the C maths library, for host code.
#pragma once

namespace __warploom {

// sin(pi * x + quarters * pi / 2). The reduction is exact, so whole and half numbers give exact results.
inline double sine_of_half_turns(double x, int quarters) {
  int quotient;
  const double angle = 3.14159265358979323846 * __builtin_remquo(x, 0.5, &quotient);
  const int quadrant = (quotient + quarters) & 3;
  const double value = quadrant & 1 ? __builtin_cos(angle) : __builtin_sin(angle);
  if (value == 0) return quarters ? 0.0 : __builtin_copysign(0.0, x);
  return quadrant & 2 ? -value : value;
}

constexpr double root_pi = 1.7724538509055160273;
constexpr double root_two = 1.4142135623730950488;

inline double scaled_erfc(double x) {
  if (x < 10) {
    const double square = x * x, scale = __builtin_exp(square);
    return __builtin_isinf(scale) ? scale : scale * __builtin_erfc(x) * (1 + __builtin_fma(x, x, -square));
  }
  // Laplace's continued fraction.
  double denominator = x;
  for (int term = 16; term > 0; --term) denominator = x + 0.5 * term / denominator;
  return 1 / (root_pi * denominator);
}

// Newton's method on erf near zero, and on the logarithm of erfc in the tails, where erf has no digits left.
inline double inverse_erf(double value, double complement) {
  if (complement == 0) return __builtin_copysign(__builtin_inf(), value);
  const bool isCentral = complement > 0.5;
  double x = isCentral ? 0 : __builtin_sqrt(-__builtin_log(complement));
  for (int step = 0; step < 8; ++step) {
    if (isCentral) {
      x -= (__builtin_erf(x) - __builtin_fabs(value)) * root_pi / 2 * __builtin_exp(x * x);
    } else {
      const double scaled = scaled_erfc(x);
      x += (__builtin_log(scaled) - x * x - __builtin_log(complement)) * root_pi / 2 * scaled;
    }
  }
  return __builtin_copysign(x, value);
}

inline double inverse_erfc(double x) { return inverse_erf(1 - x, x < 1 ? x : 2 - x); }

}  // namespace __warploom

// These are templates so that they give way to a C library, or a program, that has its own.
#define WARPLOOM_HOST template <typename = void> inline

#define WARPLOOM_HOST_FUNCTION(name, ...) \
  WARPLOOM_HOST double name(double x) { return __VA_ARGS__; } \
  WARPLOOM_HOST float name##f(float x) { return name((double)x); } \
  WARPLOOM_HOST float name(float x) { return name##f(x); }
WARPLOOM_HOST_FUNCTION(rsqrt, 1 / __builtin_sqrt(x))
WARPLOOM_HOST_FUNCTION(rcbrt, 1 / __builtin_cbrt(x))
WARPLOOM_HOST_FUNCTION(exp10, __builtin_pow(10, x))
WARPLOOM_HOST_FUNCTION(sinpi, __warploom::sine_of_half_turns(x, 0))
WARPLOOM_HOST_FUNCTION(cospi, __warploom::sine_of_half_turns(x, 1))
WARPLOOM_HOST_FUNCTION(erfcx, __warploom::scaled_erfc(x))
WARPLOOM_HOST_FUNCTION(erfinv, __warploom::inverse_erf(x, 1 - __builtin_fabs(x)))
WARPLOOM_HOST_FUNCTION(erfcinv, __warploom::inverse_erfc(x))
WARPLOOM_HOST_FUNCTION(normcdf, __builtin_erfc(-x / __warploom::root_two) / 2)
WARPLOOM_HOST_FUNCTION(normcdfinv, 0 - __warploom::root_two * __warploom::inverse_erfc(2 * x))
#undef WARPLOOM_HOST_FUNCTION

WARPLOOM_HOST float fdividef(float x, float y) { return x / y; }

#define WARPLOOM_HOST_PAIR(name, T, sine, cosine) \
  WARPLOOM_HOST void name(T x, T* first, T* second) { *first = sine(x), *second = cosine(x); }
WARPLOOM_HOST_PAIR(sincos, double, __builtin_sin, __builtin_cos)
WARPLOOM_HOST_PAIR(sincos, float, __builtin_sinf, __builtin_cosf)
WARPLOOM_HOST_PAIR(sincosf, float, __builtin_sinf, __builtin_cosf)
WARPLOOM_HOST_PAIR(sincospi, double, sinpi, cospi)
WARPLOOM_HOST_PAIR(sincospi, float, sinpif, cospif)
WARPLOOM_HOST_PAIR(sincospif, float, sinpif, cospif)
#undef WARPLOOM_HOST_PAIR

#define WARPLOOM_HOST_EXTREMES(prefix, T) \
  WARPLOOM_HOST T prefix##min(T a, T b) { return a < b ? a : b; } \
  WARPLOOM_HOST T prefix##max(T a, T b) { return a > b ? a : b; }
WARPLOOM_HOST_EXTREMES(u, unsigned)
WARPLOOM_HOST_EXTREMES(ll, long long)
WARPLOOM_HOST_EXTREMES(ull, unsigned long long)
#undef WARPLOOM_HOST_EXTREMES
#undef WARPLOOM_HOST
