// The maths overloads that clang leaves to the toolkit.
#pragma once

// Without these, min(0.5f, x) would convert to int without a word.
// They are templates so that they give way to a program that has its own.
#define WARPLOOM_MIN_MAX(Result, A, B) \
  template <typename = void> WARPLOOM_BOTH Result min(A a, B b) { return (Result)a < (Result)b ? a : b; } \
  template <typename = void> WARPLOOM_BOTH Result max(A a, B b) { return (Result)a > (Result)b ? a : b; }
#define WARPLOOM_FLOAT_MIN_MAX(Result, A, B, f) \
  template <typename = void> WARPLOOM_BOTH Result min(A a, B b) { return __builtin_fmin##f(a, b); } \
  template <typename = void> WARPLOOM_BOTH Result max(A a, B b) { return __builtin_fmax##f(a, b); }
#define WARPLOOM_MIXED_MIN_MAX(T) \
  WARPLOOM_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  WARPLOOM_MIN_MAX(unsigned T, unsigned T, T) \
  WARPLOOM_MIN_MAX(unsigned T, T, unsigned T)
WARPLOOM_MIN_MAX(int, int, int)
WARPLOOM_MIN_MAX(long, long, long)
WARPLOOM_MIN_MAX(long long, long long, long long)
WARPLOOM_MIXED_MIN_MAX(int)
WARPLOOM_MIXED_MIN_MAX(long)
WARPLOOM_MIXED_MIN_MAX(long long)
WARPLOOM_FLOAT_MIN_MAX(float, float, float, f)
WARPLOOM_FLOAT_MIN_MAX(double, double, double, )
WARPLOOM_FLOAT_MIN_MAX(double, double, float, )
WARPLOOM_FLOAT_MIN_MAX(double, float, double, )
#undef WARPLOOM_MIXED_MIN_MAX
#undef WARPLOOM_FLOAT_MIN_MAX
#undef WARPLOOM_MIN_MAX

// clang declares the standard ones among these and defines none.
#define WARPLOOM_OVERLOAD(name, parameters, ...) \
  static WARPLOOM_DEVICE auto name parameters->decltype(name##f(__VA_ARGS__)) { return name##f(__VA_ARGS__); }
#define WARPLOOM_UNARY(name) WARPLOOM_OVERLOAD(name, (float x), x)
#define WARPLOOM_BINARY(name) WARPLOOM_OVERLOAD(name, (float x, float y), x, y)
WARPLOOM_UNARY(acosh) WARPLOOM_UNARY(asinh) WARPLOOM_UNARY(atanh) WARPLOOM_UNARY(cbrt)
WARPLOOM_UNARY(erf) WARPLOOM_UNARY(erfc) WARPLOOM_UNARY(lgamma) WARPLOOM_UNARY(tgamma)
WARPLOOM_UNARY(exp2) WARPLOOM_UNARY(expm1) WARPLOOM_UNARY(log1p) WARPLOOM_UNARY(log2)
WARPLOOM_UNARY(logb) WARPLOOM_UNARY(ilogb) WARPLOOM_UNARY(nearbyint) WARPLOOM_UNARY(trunc)
WARPLOOM_UNARY(rint) WARPLOOM_UNARY(lrint) WARPLOOM_UNARY(llrint)
WARPLOOM_UNARY(round) WARPLOOM_UNARY(lround) WARPLOOM_UNARY(llround)
WARPLOOM_BINARY(copysign) WARPLOOM_BINARY(fdim) WARPLOOM_BINARY(fmax) WARPLOOM_BINARY(fmin)
WARPLOOM_BINARY(hypot) WARPLOOM_BINARY(nextafter) WARPLOOM_BINARY(remainder)
WARPLOOM_OVERLOAD(fma, (float x, float y, float z), x, y, z)
WARPLOOM_OVERLOAD(remquo, (float x, float y, int* quotient), x, y, quotient)
WARPLOOM_OVERLOAD(scalbn, (float x, int exponent), x, exponent)
WARPLOOM_OVERLOAD(scalbln, (float x, long exponent), x, exponent)

WARPLOOM_UNARY(rsqrt) WARPLOOM_UNARY(rcbrt) WARPLOOM_UNARY(exp10) WARPLOOM_UNARY(sinpi) WARPLOOM_UNARY(cospi)
WARPLOOM_UNARY(erfinv) WARPLOOM_UNARY(erfcinv) WARPLOOM_UNARY(erfcx) WARPLOOM_UNARY(normcdf) WARPLOOM_UNARY(normcdfinv)
WARPLOOM_UNARY(j0) WARPLOOM_UNARY(j1) WARPLOOM_UNARY(y0) WARPLOOM_UNARY(y1)
WARPLOOM_UNARY(cyl_bessel_i0) WARPLOOM_UNARY(cyl_bessel_i1)
WARPLOOM_OVERLOAD(jn, (int order, float x), order, x)
WARPLOOM_OVERLOAD(yn, (int order, float x), order, x)
WARPLOOM_OVERLOAD(sincos, (float x, float* sine, float* cosine), x, sine, cosine)
WARPLOOM_OVERLOAD(sincospi, (float x, float* sine, float* cosine), x, sine, cosine)
#undef WARPLOOM_BINARY
#undef WARPLOOM_UNARY
#undef WARPLOOM_OVERLOAD
