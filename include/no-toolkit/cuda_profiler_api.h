// No profiler listens to these calls, and then they do nothing in CUDA either.
#pragma once

#include "driver_types.h"

static inline cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
static inline cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
