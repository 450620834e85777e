// CUDA's qualifiers. In a C or C++ file, those that name a side or a memory space mean nothing.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// clang has no such attribute for CUDA. The built-in compiler knows a managed variable by its section.
#ifdef __wasm__
#define __managed__ __device__ __attribute__((section("managed")))
#else
#define __managed__ __device__
#endif
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
// Shared headers often define these away themselves.
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __inline_hint__ __inline__
#define __maxnreg__(registers)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

// With no debug information of their own, these functions' faults and races are reported at the caller's line.
#define WARPLOOM_INLINE __inline__ __attribute__((always_inline, nodebug))
#define WARPLOOM_DEVICE __device__ WARPLOOM_INLINE
#define WARPLOOM_BOTH __host__ __device__ WARPLOOM_INLINE
