// __nv_bfloat16 and __nv_bfloat162, for host and device code.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

namespace __warploom {

// What warploom/float16.h needs of a format.
struct Bfloat : NarrowFloat<8, 7> {
  static WARPLOOM_BOTH float widen(unsigned short bits) { return __builtin_bit_cast(float, (unsigned)bits << 16); }

  static WARPLOOM_BOTH unsigned short narrow(double value, cudaRoundMode mode) { return from_double(value, mode); }

  static WARPLOOM_BOTH unsigned short narrow(float value, cudaRoundMode mode) {
    const unsigned word = __builtin_bit_cast(unsigned, value);
#ifdef __CUDA_ARCH__
    if (mode == cudaRoundNearest && !__builtin_constant_p(value)) {
      unsigned short bits;
      asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
      return bits;
    }
#endif
    if (word << 1 > 0xff000000) return nan;
    const bool isAway = mode == (word >> 31 ? cudaRoundMinInf : cudaRoundPosInf);
    return (word + (mode == cudaRoundNearest ? 0x7fff + (word >> 16 & 1) : isAway ? 0xffff : 0)) >> 16;
  }

  template <typename Integer, typename = decltype(Integer() % 1)>
  static WARPLOOM_BOTH unsigned short narrow(Integer value, cudaRoundMode mode) {
    return sizeof value <= 2 ? narrow((float)value, mode) : from_integer(+value, mode);
  }
};

}  // namespace __warploom

#define WARPLOOM_FORMAT __warploom::Bfloat
#define WARPLOOM_PTX_TYPE "bf16"
#define WARPLOOM_ONE __nv_bfloat16
#define WARPLOOM_TWO __nv_bfloat162
#define WARPLOOM_ONE_RAW __nv_bfloat16_raw
#define WARPLOOM_TWO_RAW __nv_bfloat162_raw
#define WARPLOOM_NAME(before, after) before##bfloat16##after
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define WARPLOOM_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define WARPLOOM_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define WARPLOOM_NO_PAIR_OPERATORS
#endif
#include "warploom/float16.h"

WARPLOOM_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
