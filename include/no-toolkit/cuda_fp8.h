// The 8-bit floats e4m3 and e5m2, alone and in twos and fours. They are for storage, and have no arithmetic.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

namespace __warploom {

using E4m3 = NarrowFloat<4, 3, false>;
using E5m2 = NarrowFloat<5, 2>;

template <typename Format>
WARPLOOM_BOTH unsigned char to_fp8(double value, __nv_saturation_t saturation) {
  const unsigned bits = Format::from_double(value, cudaRoundNearest);
  return saturation == __NV_SATFINITE && value == value && (bits & 0x7f) == Format::overflow ? bits - 1 : bits;
}

WARPLOOM_BOTH float from_fp8(unsigned char bits, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? E4m3::to_float(bits) : E5m2::to_float(bits);
}

}  // namespace __warploom

#define WARPLOOM_TO_FP8(name, pairName, One, Two, widened) \
  WARPLOOM_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(One a, __nv_saturation_t saturation, \
                                                           __nv_fp8_interpretation_t format) { \
    return format == __NV_E4M3 ? __warploom::to_fp8<__warploom::E4m3>(widened, saturation) \
                               : __warploom::to_fp8<__warploom::E5m2>(widened, saturation); \
  } \
  WARPLOOM_BOTH __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_fp8x2(Two a, __nv_saturation_t saturation, \
                                                                   __nv_fp8_interpretation_t format) { \
    return __nv_cvt_##name##_to_fp8(One{a.x}, saturation, format) | __nv_cvt_##name##_to_fp8(One{a.y}, saturation, format) << 8; \
  }
WARPLOOM_TO_FP8(double, double2, double, double2, a)
WARPLOOM_TO_FP8(float, float2, float, float2, a)
WARPLOOM_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half2float(a))
WARPLOOM_TO_FP8(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(a))
#undef WARPLOOM_TO_FP8

WARPLOOM_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t format) {
  return __float2half(__warploom::from_fp8(bits, format));
}
WARPLOOM_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(bits, format).x, __nv_cvt_fp8_to_halfraw(bits >> 8, format).x};
}

#define WARPLOOM_FP8(One, Two, Four, format) \
  struct One { \
    __nv_fp8_storage_t __x; \
    One() = default; \
    template <typename Number, typename = __warploom::IfNumber<Number>> \
    WARPLOOM_BOTH explicit One(Number value) : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, format)) {} \
    WARPLOOM_BOTH explicit One(__half value) : One(value.__widened()) {} \
    WARPLOOM_BOTH explicit One(__nv_bfloat16 value) : One(value.__widened()) {} \
    WARPLOOM_BOTH float __widened() const { return __warploom::from_fp8(__x, format); } \
    WARPLOOM_BOTH explicit operator float() const { return __widened(); } \
    WARPLOOM_BOTH explicit operator double() const { return __widened(); } \
    WARPLOOM_BOTH explicit operator bool() const { return __x & 0x7f; } \
    template <typename Integer, typename = typename std::enable_if<std::is_integral<Integer>::value>::type> \
    WARPLOOM_BOTH explicit operator Integer() const { return __warploom::to_integer<Integer>(__widened(), cudaRoundZero); } \
  }; \
  struct Two { \
    __nv_fp8x2_storage_t __x; \
    Two() = default; \
    template <typename Pair, typename = decltype(Pair::y)> \
    WARPLOOM_BOTH explicit Two(Pair v) : __x(One(v.x).__x | One(v.y).__x << 8) {} \
    WARPLOOM_BOTH explicit operator float2() const { \
      return {__warploom::from_fp8(__x, format), __warploom::from_fp8(__x >> 8, format)}; \
    } \
    WARPLOOM_BOTH explicit operator __half2() const { return __float22half2_rn(float2(*this)); } \
  }; \
  struct Four { \
    __nv_fp8x4_storage_t __x; \
    Four() = default; \
    template <typename Pair> \
    WARPLOOM_BOTH explicit Four(Pair low, Pair high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {} \
    template <typename Vector, typename = decltype(Vector::w)> \
    WARPLOOM_BOTH explicit Four(Vector v) : Four(double2{v.x, v.y}, double2{v.z, v.w}) {} \
    WARPLOOM_BOTH explicit operator float4() const { \
      return {__warploom::from_fp8(__x, format), __warploom::from_fp8(__x >> 8, format), \
              __warploom::from_fp8(__x >> 16, format), __warploom::from_fp8(__x >> 24, format)}; \
    } \
  };
WARPLOOM_FP8(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
WARPLOOM_FP8(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#undef WARPLOOM_FP8
