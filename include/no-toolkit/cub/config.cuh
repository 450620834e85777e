// What every CUB header starts from.
#pragma once

#include <cuda_runtime.h>

#include "util_arch.cuh"
#include "util_macro.cuh"
#include "version.cuh"

#define CUB_RUNTIME_FUNCTION __host__

// A loop over a thread's items, unrolled so that they stay in registers.
#define WARPLOOM_EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); ++k)
