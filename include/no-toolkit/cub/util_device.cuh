// Questions about the device.
#pragma once

#include "util_debug.cuh"

namespace cub {

inline int CurrentDevice() {
  int device = -1;
  cudaGetDevice(&device);
  return device;
}

inline int DeviceCount() {
  int count = -1;
  cudaGetDeviceCount(&count);
  return count;
}

inline cudaError_t SmVersion(int &version, int device = CurrentDevice()) {
  cudaDeviceProp properties;
  const cudaError_t status = cudaGetDeviceProperties(&properties, device);
  if (status == cudaSuccess) version = 100 * properties.major + 10 * properties.minor;
  return status;
}

inline cudaError_t PtxVersion(int &version, int device = CurrentDevice()) { return SmVersion(version, device); }

inline cudaError_t SyncStream(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

template <class Kernel> cudaError_t MaxSmOccupancy(int &blocks, Kernel kernel, int threads, int sharedBytes = 0) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, sharedBytes);
}

} // namespace cub
