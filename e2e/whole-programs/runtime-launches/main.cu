#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__global__ void reverse(int* out, int count) {
  extern __shared__ int values[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = i;
  __syncthreads();
  if (threadIdx.x == 0) *out = values[count - 1];
}

__global__ void __launch_bounds__(128) bounded(int* out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *out = tile[blockDim.x - 1];
}

__global__ void use_heap(int* out, size_t bytes) {
  volatile char* block = (char*)malloc(bytes);
  block[bytes - 1] = 42;
  *out = block[bytes - 1];
  free((void*)block);
}

__global__ void stop() { __trap(); }

static int* out;

static void result(const char* what) {
  int value = 0;
  cudaError_t error = cudaGetLastError();
  if (!error) cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  printf("%s: %s, %d\n", what, cudaGetErrorName(error), value);
}

int main() {
  cudaDeviceProp device;
  struct { cudaDeviceProp properties; int after; } guarded = {{}, 77};
  int value;
  SHOW(cudaGetDeviceProperties(&device, 99));
  SHOW(cudaGetDeviceProperties(&guarded.properties, 0));
  device = guarded.properties;
  printf("%d: warp %d, block %d (%d %d %d), grid %d %d %d, shared %zu, constant %zu, registers %d\n", guarded.after,
         device.warpSize, device.maxThreadsPerBlock, device.maxThreadsDim[0], device.maxThreadsDim[1],
         device.maxThreadsDim[2], device.maxGridSize[0], device.maxGridSize[1], device.maxGridSize[2],
         device.sharedMemPerBlock, device.totalConstMem, device.regsPerBlock);
  printf("can %d %d %d %d %d %d; textures %d %d, surfaces %d\n", device.canMapHostMemory, device.unifiedAddressing,
         device.managedMemory, device.cooperativeLaunch, device.concurrentKernels, device.asyncEngineCount > 0,
         device.maxTexture2D[0], device.maxTexture3D[2], device.maxSurface2DLayered[2]);
  cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0);
  printf("the attribute agrees: %d\n", value == device.multiProcessorCount);
  SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
  SHOW(cudaSetDevice(-1));
  puts(cudaGetErrorString((cudaError_t)12345));

  size_t limit;
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
  printf("heap %zu\n", limit);
  cudaMalloc(&out, sizeof *out);
  use_heap<<<1, 1>>>(out, 12 << 20);
  result("a large block");
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));

  reverse<<<1, 64, 49152>>>(out, 12288);
  result("48 kB");
  reverse<<<1, 64, 65536>>>(out, 16384);
  result("64 kB");
  SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  reverse<<<1, 64, 65536>>>(out, 16384);
  result("64 kB, once allowed");
  reverse<<<dim3(1, 65536), 1, 4>>>(out, 1);
  result("a tall grid");
  reverse<<<1, dim3(1, 1, 65), 4>>>(out, 1);
  result("a deep block");
  bounded<<<1, 256>>>(out);
  result("past its bounds");

  cudaFuncAttributes attributes;
  int grid, block;
  cudaFuncGetAttributes(&attributes, bounded);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, bounded, 128, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
  printf("%d threads, %zu shared, %d resident, best %d\n", attributes.maxThreadsPerBlock, attributes.sharedSizeBytes,
         value, block);

  void* arguments[] = {&out};
  SHOW(cudaLaunchKernel((void*)bounded, 1, 100, arguments, 0, 0));
  result("by its address");
  SHOW(cudaLaunchCooperativeKernel((void*)bounded, 1 << 20, 128, arguments, 0, 0));
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = 1;
  configuration.blockDim = 50;
  SHOW(cudaLaunchKernelEx(&configuration, bounded, out));
  result("with a configuration");

  stop<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&out, 4));
  SHOW(cudaMemcpy(&value, out, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaGetDeviceCount(&value));
}
