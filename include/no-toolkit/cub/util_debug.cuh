// Checks of CUDA's status codes. They print only where CUB_STDERR is defined.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "config.cuh"

namespace cub {
inline cudaError_t Debug(cudaError_t status, const char *file, int line) {
  const cudaError_t last = cudaGetLastError();
  if (status == cudaSuccess) status = last;
#ifdef CUB_STDERR
  if (status != cudaSuccess) fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", status, file, line, cudaGetErrorString(status));
#endif
  return status;
}
} // namespace cub

#define CubDebug(status) ::cub::Debug((cudaError_t)(status), __FILE__, __LINE__)
#define CubDebugExit(status) \
  if (CubDebug(status)) { \
    exit(1); \
  }
