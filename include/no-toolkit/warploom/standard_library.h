// The parts of the C and C++ libraries that a .cu file sees without asking, and their device forms.
#pragma once

// Device overloads must be declared before the standard library's, and defined after them.
// clang's pow(float, int) gives a float, where C++ and nvcc give a double, so its pow is set aside for the one below.
#define pow __warploom_unused_pow
#include <__clang_cuda_math_forward_declares.h>
#undef pow
static WARPLOOM_DEVICE double pow(double base, double exponent);
static WARPLOOM_DEVICE float pow(float base, float exponent);
template <typename Base, typename Exponent, typename = char[__is_arithmetic(Base) && __is_arithmetic(Exponent) ? 1 : -1]>
static WARPLOOM_DEVICE double pow(Base base, Exponent exponent) { return pow((double)base, (double)exponent); }

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(__SIZE_TYPE__ bytes);
__device__ void free(void* pointer);
__device__ void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             __SIZE_TYPE__ characterBytes);
}

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

// GNU's <cmath> brings these along, and programs rely on it. All of <algorithm> would take longer to read.
#if defined(_LIBCPP_VERSION) && __has_include(<__algorithm/copy.h>)
#include <__algorithm/copy.h>
#include <__algorithm/equal.h>
#include <__algorithm/fill.h>
#include <__algorithm/max.h>
#include <__algorithm/min.h>
#endif

#include "libdevice.h"

// clang's headers declare their functions with __forceinline__.
#pragma push_macro("__forceinline__")
#undef __forceinline__
#define __forceinline__ WARPLOOM_INLINE
// Its votes that take no mask do not exist on sm_80. warp.h has ones that do.
#define __all __warploom_unused_all
#define __any __warploom_unused_any
#define __ballot __warploom_unused_ballot
#include <__clang_cuda_device_functions.h>
#undef __all
#undef __any
#undef __ballot
#define pow __warploom_unused_pow
// math_overloads.h has a min and a max that a program can replace.
#define min __warploom_unused_min
#define max __warploom_unused_max
#include <__clang_cuda_math.h>
#undef min
#undef max
#pragma pop_macro("__forceinline__")

#include <__clang_cuda_cmath.h>
#undef pow
#define max fmax
#include <__clang_cuda_complex_builtins.h>
#undef max
#include <math.h>

static WARPLOOM_DEVICE double pow(double base, double exponent) {
  return __builtin_constant_p(exponent) && exponent == 2 ? base * base : __nv_pow(base, exponent);
}
static WARPLOOM_DEVICE float pow(float base, float exponent) { return powf(base, exponent); }

static WARPLOOM_DEVICE double nan(const char*) { return __builtin_nan(""); }
static WARPLOOM_DEVICE float nanf(const char*) { return __builtin_nanf(""); }

// What assert() calls with glibc and musl, and on macOS.
static WARPLOOM_DEVICE void __assert_fail(const char* message, const char* file, unsigned line, const char* function) {
  __assertfail(message, file, line, function, 1);
}
static WARPLOOM_DEVICE void __assert_rtn(const char* function, const char* file, int line, const char* message) {
  __assertfail(message, file, line, function, 1);
}

namespace std {
using ::clock;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std
