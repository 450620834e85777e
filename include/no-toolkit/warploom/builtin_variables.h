// threadIdx, blockIdx, blockDim, gridDim and warpSize. clang has its own, but those cannot be copied.
#pragma once

// The variables hold nothing and are never defined, so they take no memory and a debugger does not list them.
#define WARPLOOM_AXIS(special, axis) \
  static WARPLOOM_DEVICE unsigned __read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); } \
  __declspec(property(get = __read_##axis)) unsigned axis;
#define WARPLOOM_VARIABLE(name, special) \
  struct __warploom_##name { \
    WARPLOOM_AXIS(special, x) WARPLOOM_AXIS(special, y) WARPLOOM_AXIS(special, z) \
    WARPLOOM_DEVICE operator dim3() const { return {x, y, z}; } \
    WARPLOOM_DEVICE operator uint3() const { return {x, y, z}; } \
  }; \
  extern const __device__ __attribute__((weak)) __warploom_##name name;
WARPLOOM_VARIABLE(threadIdx, tid)
WARPLOOM_VARIABLE(blockIdx, ctaid)
WARPLOOM_VARIABLE(blockDim, ntid)
WARPLOOM_VARIABLE(gridDim, nctaid)
#undef WARPLOOM_VARIABLE
#undef WARPLOOM_AXIS

__attribute__((nodebug)) constexpr int warpSize = 32;
