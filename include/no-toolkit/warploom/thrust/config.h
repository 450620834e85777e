// What every part of Thrust needs. It passes for Thrust 2.3, which came with CUDA 12.4.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <utility>

#define THRUST_VERSION 200302
#define THRUST_MAJOR_VERSION 2
#define THRUST_MINOR_VERSION 3
#define THRUST_SUBMINOR_VERSION 2
#define THRUST_PATCH_NUMBER 0
#define THRUST_CPP_DIALECT (__cplusplus / 100)
#define THRUST_HOST_SYSTEM_CPP 1
#define THRUST_HOST_SYSTEM THRUST_HOST_SYSTEM_CPP
#define THRUST_DEVICE_SYSTEM_CUDA 1
#define THRUST_DEVICE_SYSTEM_OMP 2
#define THRUST_DEVICE_SYSTEM_TBB 3
#define THRUST_DEVICE_SYSTEM_CPP 4
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CUDA
#elif THRUST_DEVICE_SYSTEM != THRUST_DEVICE_SYSTEM_CUDA
#error "Warploom's Thrust has only the CUDA device system; leave THRUST_DEVICE_SYSTEM undefined"
#endif

// Every function between these two is __host__ __device__; what it may call is checked only for the side that uses it.
// It is always inlined, which saves optimising each small layer by itself, and its faults are reported at its caller's line.
#define WARPLOOM_BEGIN_INLINING _Pragma("clang attribute push(__attribute__((always_inline)), apply_to = function)") \
  _Pragma("clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))")
#define WARPLOOM_END_INLINING _Pragma("clang attribute pop") _Pragma("clang attribute pop")
#ifdef __CUDA__
#define WARPLOOM_BEGIN_BOTH_SIDES _Pragma("clang force_cuda_host_device begin") WARPLOOM_BEGIN_INLINING
#define WARPLOOM_END_BOTH_SIDES WARPLOOM_END_INLINING _Pragma("clang force_cuda_host_device end")
#else
#define WARPLOOM_BEGIN_BOTH_SIDES
#define WARPLOOM_END_BOTH_SIDES
#endif

// Host code that is compiled once, however many calls use it.
#define WARPLOOM_SHARED inline __attribute__((noinline))

namespace thrust {

struct use_default {};

template <class T> class device_ptr;
template <class T> class device_reference;

namespace detail {

template <bool kCondition> using If = std::enable_if_t<kCondition, int>;
template <class Given, class Default> using OrDefault = std::conditional_t<std::is_same_v<Given, use_default>, Default, Given>;

template <class T> struct Referent { using type = T; };
template <class T> struct Referent<device_reference<T>> { using type = std::remove_cv_t<T>; };
// The type in which an argument is kept: an element of a device vector is read at once.
template <class T> using Kept = typename Referent<std::decay_t<T>>::type;

}  // namespace detail
}  // namespace thrust
