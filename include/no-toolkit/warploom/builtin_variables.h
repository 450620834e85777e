// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define WARPLOOM_CONVERSIONS(Variable) \
  WARPLOOM_DEVICE Variable::operator dim3() const { return dim3(x, y, z); } \
  WARPLOOM_DEVICE Variable::operator uint3() const { return {x, y, z}; }
WARPLOOM_CONVERSIONS(__cuda_builtin_threadIdx_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_blockIdx_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_blockDim_t)
WARPLOOM_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef WARPLOOM_CONVERSIONS
