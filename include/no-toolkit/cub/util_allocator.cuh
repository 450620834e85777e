// Warploom's allocator already reuses memory, so this one keeps no cache of its own.
#pragma once

#include "util_debug.cuh"

namespace cub {
struct CachingDeviceAllocator {
  static constexpr unsigned INVALID_BIN = ~0u;
  static constexpr size_t INVALID_SIZE = ~size_t(0);

  CachingDeviceAllocator(bool /* skipCleanup */ = false, bool /* debug */ = false) {}
  CachingDeviceAllocator(unsigned /* binGrowth */, unsigned /* minBin */ = 1, unsigned /* maxBin */ = INVALID_BIN,
                         size_t /* maxCachedBytes */ = INVALID_SIZE, bool /* skipCleanup */ = false, bool /* debug */ = false) {}

  // Even an empty block has an address, since a null scratch pointer asks an algorithm for its size.
  cudaError_t DeviceAllocate(void **pointer, size_t bytes, cudaStream_t = 0) { return cudaMalloc(pointer, bytes ? bytes : 1); }
  cudaError_t DeviceAllocate(int /* device */, void **pointer, size_t bytes, cudaStream_t = 0) { return DeviceAllocate(pointer, bytes); }
  cudaError_t DeviceFree(void *pointer) { return cudaFree(pointer); }
  cudaError_t DeviceFree(int /* device */, void *pointer) { return cudaFree(pointer); }
  cudaError_t SetMaxCachedBytes(size_t) { return cudaSuccess; }
  cudaError_t FreeAllCached() { return cudaSuccess; }
};
} // namespace cub
