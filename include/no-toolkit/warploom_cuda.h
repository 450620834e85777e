// Everyday CUDA for a clang that has no CUDA toolkit. Warploom includes this file ahead of the source.
// Maths functions become calls of libdevice's __nv_* names, which Warploom supplies when it loads the PTX.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define CUDA_VERSION 11080
#define CUDART_VERSION CUDA_VERSION

// The order matters: the device overloads must be declared before the standard library's, and defined after them.
#include <__clang_cuda_math_forward_declares.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <math.h>

#define WARPLOOM_DEVICE static __device__ __forceinline__
typedef uint32_t cuuint32_t;

#include "warploom/vectors.h"
#include "warploom/atomics.h"

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_intrinsics.h>

#include "warploom/host_api.h"
#include "warploom/images.h"
#include "warploom/intrinsics.h"

#define WARPLOOM_CONVERSIONS(Variable)                                                \
  __device__ inline Variable::operator dim3() const { return dim3(x, y, z); }         \
  __device__ inline Variable::operator uint3() const { return {x, y, z}; }
WARPLOOM_CONVERSIONS(__cuda_builtin_threadIdx_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_blockIdx_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_blockDim_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef WARPLOOM_CONVERSIONS

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
__device__ void __assertfail(const char* message, const char* file, unsigned line, const char* function, size_t width);

// What assert() calls with glibc and musl, and on macOS.
__device__ inline void __assert_fail(const char* message, const char* file, unsigned line, const char* function) {
  __assertfail(message, file, line, function, 1);
}
__device__ inline void __assert_rtn(const char* function, const char* file, int line, const char* message) {
  __assertfail(message, file, line, function, 1);
}
}

namespace std {
using ::free;
using ::malloc;
using ::printf;
}  // namespace std

// clang's <new> defines the device's operator new over malloc.
#include <new>
