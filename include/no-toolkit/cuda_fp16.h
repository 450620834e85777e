// __half and __half2, for host and device code.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "warploom/narrow_floats.h"

namespace __warploom {

// What warploom/float16.h needs of a format.
struct Half : NarrowFloat<5, 10> {
#ifdef __CUDA_ARCH__
  static WARPLOOM_BOTH float widen(unsigned short bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }

#define WARPLOOM_NARROW(T, type, constraint) \
  static WARPLOOM_BOTH unsigned short narrow(T value, cudaRoundMode mode) { \
    if (__builtin_constant_p(value)) return from_double(value, mode); \
    unsigned short bits; \
    if (mode == cudaRoundNearest) asm("cvt.rn.f16." type " %0, %1;" : "=h"(bits) : constraint(value)); \
    else if (mode == cudaRoundZero) asm("cvt.rz.f16." type " %0, %1;" : "=h"(bits) : constraint(value)); \
    else if (mode == cudaRoundPosInf) asm("cvt.rp.f16." type " %0, %1;" : "=h"(bits) : constraint(value)); \
    else asm("cvt.rm.f16." type " %0, %1;" : "=h"(bits) : constraint(value)); \
    return bits; \
  }
  WARPLOOM_NARROW(float, "f32", "f")
  WARPLOOM_NARROW(double, "f64", "d")
#undef WARPLOOM_NARROW
#else
  static WARPLOOM_BOTH float widen(unsigned short bits) { return to_float(bits); }
  static WARPLOOM_BOTH unsigned short narrow(double value, cudaRoundMode mode) { return from_double(value, mode); }
#endif

  // An integer that a float cannot hold overflows a half anyway.
  template <typename Integer, typename = decltype(Integer() % 1)>
  static WARPLOOM_BOTH unsigned short narrow(Integer value, cudaRoundMode mode) { return narrow((float)value, mode); }
};

}  // namespace __warploom

#define WARPLOOM_FORMAT __warploom::Half
#define WARPLOOM_PTX_TYPE "f16"
#define WARPLOOM_ONE __half
#define WARPLOOM_TWO __half2
#define WARPLOOM_ONE_RAW __half_raw
#define WARPLOOM_TWO_RAW __half2_raw
#define WARPLOOM_NAME(before, after) before##half##after
#define WARPLOOM_HAS_PTX_ARITHMETIC
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define WARPLOOM_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define WARPLOOM_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define WARPLOOM_NO_PAIR_OPERATORS
#endif
#include "warploom/float16.h"

WARPLOOM_BOTH __half2 __half2half2(__half a) { return {a, a}; }

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
