// Maths functions become calls of libdevice's __nv_* names, which Warploom supplies when it loads the PTX.
// An unknown call is a barrier to the optimiser, so the simple ones are defined here and the rest are declared pure.
#pragma once

#include <__clang_cuda_libdevice_declares.h>

#define WARPLOOM_DEFINE(Result, name, parameters, ...) \
  extern "C" WARPLOOM_DEVICE Result __nv_##name parameters { return __VA_ARGS__; }

#define WARPLOOM_FLOATS(T, f) \
  WARPLOOM_DEFINE(T, fabs##f, (T a), __builtin_fabs##f(a)) \
  WARPLOOM_DEFINE(T, floor##f, (T a), __builtin_floor##f(a)) \
  WARPLOOM_DEFINE(T, ceil##f, (T a), __builtin_ceil##f(a)) \
  WARPLOOM_DEFINE(T, trunc##f, (T a), __builtin_trunc##f(a)) \
  WARPLOOM_DEFINE(T, fmin##f, (T a, T b), __builtin_fmin##f(a, b)) \
  WARPLOOM_DEFINE(T, fmax##f, (T a, T b), __builtin_fmax##f(a, b)) \
  WARPLOOM_DEFINE(T, fma##f, (T a, T b, T c), __builtin_fma##f(a, b, c))
WARPLOOM_FLOATS(float, f)
WARPLOOM_FLOATS(double, )
#undef WARPLOOM_FLOATS
WARPLOOM_DEFINE(float, sqrtf, (float a), __nvvm_sqrt_rn_f(a))
WARPLOOM_DEFINE(double, sqrt, (double a), __nvvm_sqrt_rn_d(a))
WARPLOOM_DEFINE(int, isnanf, (float a), a != a)
WARPLOOM_DEFINE(int, isnand, (double a), a != a)
WARPLOOM_DEFINE(int, isinff, (float a), __builtin_fabsf(a) == __builtin_inff())
WARPLOOM_DEFINE(int, isinfd, (double a), __builtin_fabs(a) == __builtin_inf())

#define WARPLOOM_EXTREMES(T, prefix) \
  WARPLOOM_DEFINE(T, prefix##min, (T a, T b), a < b ? a : b) \
  WARPLOOM_DEFINE(T, prefix##max, (T a, T b), a > b ? a : b)
WARPLOOM_EXTREMES(int, )
WARPLOOM_EXTREMES(unsigned, u)
WARPLOOM_EXTREMES(long long, ll)
WARPLOOM_EXTREMES(unsigned long long, ull)
#undef WARPLOOM_EXTREMES
WARPLOOM_DEFINE(int, abs, (int a), a < 0 ? 0u - a : a)
WARPLOOM_DEFINE(long long, llabs, (long long a), a < 0 ? 0ull - a : a)

#define WARPLOOM_BIT_CAST(name, To, From) WARPLOOM_DEFINE(To, name, (From a), __builtin_bit_cast(To, a))
WARPLOOM_BIT_CAST(float_as_int, int, float)
WARPLOOM_BIT_CAST(float_as_uint, unsigned, float)
WARPLOOM_BIT_CAST(int_as_float, float, int)
WARPLOOM_BIT_CAST(uint_as_float, float, unsigned)
WARPLOOM_BIT_CAST(longlong_as_double, double, long long)
WARPLOOM_BIT_CAST(double_as_longlong, decltype(__nv_double_as_longlong(0)), double)
#undef WARPLOOM_BIT_CAST
#undef WARPLOOM_DEFINE

#if __has_attribute(noconvergent)
#define WARPLOOM_PURITY const, noconvergent
#else
#define WARPLOOM_PURITY const
#endif
#define WARPLOOM_PURE(name) extern "C" __device__ __attribute__((WARPLOOM_PURITY)) decltype(__nv_##name) __nv_##name;
#define WARPLOOM_PURE_FLOATS(name) WARPLOOM_PURE(name) WARPLOOM_PURE(name##f)
#define WARPLOOM_PURE_ROUNDINGS(name) \
  WARPLOOM_PURE(name##_rn) WARPLOOM_PURE(name##_rz) WARPLOOM_PURE(name##_ru) WARPLOOM_PURE(name##_rd)
#define WARPLOOM_EACH_OF_FOUR(DECLARE, a, b, c, d) DECLARE(a) DECLARE(b) DECLARE(c) DECLARE(d)

WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, exp, exp2, exp10, expm1)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, log, log2, log10, log1p)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, sin, cos, tan, atan2)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, asin, acos, atan, hypot)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, sinh, cosh, tanh, sinpi)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, pow, powi, rsqrt, cbrt)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, erf, erfc, lgamma, tgamma)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_FLOATS, round, fmod, copysign, ldexp)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, fast_expf, fast_logf, fast_log2f, fast_powf)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, fast_sinf, fast_cosf, fast_fdividef, saturatef)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, popc, popcll, clz, clzll)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, ffs, ffsll, brev, byte_perm)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, mul24, umul24, mulhi, umulhi)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE, mul64hi, umul64hi, sad, usad)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_ROUNDINGS, fadd, fmul, fdiv, fmaf)
WARPLOOM_EACH_OF_FOUR(WARPLOOM_PURE_ROUNDINGS, float2int, float2uint, int2float, uint2float)

#undef WARPLOOM_EACH_OF_FOUR
#undef WARPLOOM_PURE_ROUNDINGS
#undef WARPLOOM_PURE_FLOATS
#undef WARPLOOM_PURE
#undef WARPLOOM_PURITY
