// The overloads that clang leaves to the toolkit, and the libdevice functions that are a single instruction.
#pragma once

// Without these, min(0.5f, x) would convert to int without a word.
#define WARPLOOM_MIN_MAX(Result, A, B)                                                                       \
  __host__ WARPLOOM_DEVICE Result min(A a, B b) { return __builtin_elementwise_min((Result)a, (Result)b); }  \
  __host__ WARPLOOM_DEVICE Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define WARPLOOM_MIXED_MIN_MAX(Wide, Narrow)                                                                 \
  WARPLOOM_MIN_MAX(Wide, Wide, Wide) WARPLOOM_MIN_MAX(Wide, Wide, Narrow) WARPLOOM_MIN_MAX(Wide, Narrow, Wide)
WARPLOOM_MIN_MAX(long, long, long)
WARPLOOM_MIN_MAX(long long, long long, long long)
WARPLOOM_MIN_MAX(float, float, float)
WARPLOOM_MIXED_MIN_MAX(unsigned, int)
WARPLOOM_MIXED_MIN_MAX(unsigned long, long)
WARPLOOM_MIXED_MIN_MAX(unsigned long long, long long)
WARPLOOM_MIXED_MIN_MAX(double, float)
#undef WARPLOOM_MIXED_MIN_MAX
#undef WARPLOOM_MIN_MAX
static inline __host__ int min(int a, int b) { return a < b ? a : b; }
static inline __host__ int max(int a, int b) { return a > b ? a : b; }

WARPLOOM_DEVICE float rsqrt(float x) { return rsqrtf(x); }
WARPLOOM_DEVICE float exp10(float x) { return exp10f(x); }
WARPLOOM_DEVICE float sinpi(float x) { return sinpif(x); }
WARPLOOM_DEVICE float cospi(float x) { return cospif(x); }
WARPLOOM_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// clang's own __reduce_*_sync pass the mask and the value in the wrong order.
#define WARPLOOM_REDUCE(operation, T, type)                                                                  \
  WARPLOOM_DEVICE T warploom_reduce_##operation(unsigned mask, T value) {                                    \
    asm volatile("redux.sync." #operation "." type " %0, %0, %1;" : "+r"(value) : "r"(mask));                \
    return value;                                                                                            \
  }
WARPLOOM_REDUCE(add, int, "s32") WARPLOOM_REDUCE(add, unsigned, "u32")
WARPLOOM_REDUCE(min, int, "s32") WARPLOOM_REDUCE(min, unsigned, "u32")
WARPLOOM_REDUCE(max, int, "s32") WARPLOOM_REDUCE(max, unsigned, "u32")
WARPLOOM_REDUCE(and, unsigned, "b32") WARPLOOM_REDUCE(or, unsigned, "b32") WARPLOOM_REDUCE(xor, unsigned, "b32")
#undef WARPLOOM_REDUCE
#define __reduce_add_sync warploom_reduce_add
#define __reduce_min_sync warploom_reduce_min
#define __reduce_max_sync warploom_reduce_max
#define __reduce_and_sync warploom_reduce_and
#define __reduce_or_sync warploom_reduce_or
#define __reduce_xor_sync warploom_reduce_xor

#define WARPLOOM_DP4A(Scalar, Vector, type)                                                                  \
  WARPLOOM_DEVICE Scalar __dp4a(Scalar a, Scalar b, Scalar c) {                                              \
    asm("dp4a." type "." type " %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));                                \
    return c;                                                                                                \
  }                                                                                                          \
  WARPLOOM_DEVICE Scalar __dp4a(Vector a, Vector b, Scalar c) {                                              \
    return __dp4a(__builtin_bit_cast(Scalar, a), __builtin_bit_cast(Scalar, b), c);                          \
  }
WARPLOOM_DP4A(int, char4, "s32")
WARPLOOM_DP4A(unsigned, uchar4, "u32")
#undef WARPLOOM_DP4A

WARPLOOM_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
WARPLOOM_DEVICE size_t __cvta_generic_to_shared(const void* pointer) { return __nv_cvta_generic_to_shared_impl(pointer); }

// Defined here, these are no barrier to clang's optimiser, as a call would be.
#define WARPLOOM_INLINE extern "C" __device__ __forceinline__
WARPLOOM_INLINE int __nv_min(int a, int b) { return a < b ? a : b; }
WARPLOOM_INLINE int __nv_max(int a, int b) { return a > b ? a : b; }
WARPLOOM_INLINE int __nv_abs(int a) { return a < 0 ? 0u - a : a; }
WARPLOOM_INLINE float __nv_fabsf(float a) { return __builtin_fabsf(a); }
WARPLOOM_INLINE float __nv_fminf(float a, float b) { return __builtin_fminf(a, b); }
WARPLOOM_INLINE float __nv_fmaxf(float a, float b) { return __builtin_fmaxf(a, b); }
WARPLOOM_INLINE float __nv_fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
WARPLOOM_INLINE float __nv_floorf(float a) { return __builtin_floorf(a); }
WARPLOOM_INLINE float __nv_ceilf(float a) { return __builtin_ceilf(a); }
WARPLOOM_INLINE int __nv_float_as_int(float a) { return __builtin_bit_cast(int, a); }
WARPLOOM_INLINE unsigned __nv_float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
WARPLOOM_INLINE float __nv_int_as_float(int a) { return __builtin_bit_cast(float, a); }
WARPLOOM_INLINE float __nv_uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
#undef WARPLOOM_INLINE
