#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__device__ int table[4] = {1, 2, 3, 4};
__constant__ float scale;

static void describe(const char* what, const void* pointer) {
  cudaPointerAttributes found;
  cudaError_t error = cudaPointerGetAttributes(&found, pointer);
  printf("%s: %s, type %d, on device %d, on host %d\n", what, cudaGetErrorName(error), (int)found.type,
         found.type != cudaMemoryTypeUnregistered && found.devicePointer != NULL, found.hostPointer == pointer);
}

int main() {
  char *device, *other, *pinned, *managed, *none = (char*)1;
  char host[64] = "abcdefghijklmnopqrstuvwxyz";
  SHOW(cudaMalloc(&none, 0));
  printf("null: %d\n", none == NULL);
  SHOW(cudaMallocManaged(&none, 0));
  SHOW(cudaMallocHost(&none, 0));
  SHOW(cudaMalloc((void**)NULL, 16));
  SHOW(cudaMalloc(&none, (size_t)-1));
  SHOW(cudaMallocManaged(&none, 16, 0));
  SHOW(cudaHostAlloc(&none, 16, 64));
  cudaMalloc(&device, 1 << 21);
  cudaMalloc(&other, 64);
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  printf("aligned: %d\n", (size_t)device % 256 == 0 && (size_t)other % 256 == 0 && (size_t)managed % 256 == 0);
  describe("device", device + 5);
  describe("pinned", pinned + 5);
  describe("managed", managed + 5);
  describe("stack", host);

  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(other, device, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 64, (cudaMemcpyKind)9));
  SHOW(cudaMemcpy(NULL, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device + (1 << 21) - 8, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(host, 0, 64));
  SHOW(cudaMemset(NULL, 0, 0));
  SHOW(cudaMemset(device, 0, (1 << 21) + 1));

  // Odd offsets and lengths, through every kind of memory.
  cudaMemset(device + 3, '-' + 256, 5);
  cudaMemcpy(other + 1, device + 2, 21, cudaMemcpyDefault);
  cudaMemcpy(managed + 3, other + 1, 21, cudaMemcpyDefault);
  cudaDeviceSynchronize();
  managed[4] = '!';
  cudaMemset(pinned, 0, 64);
  cudaMemcpy(pinned, managed + 3, 21, cudaMemcpyDefault);
  cudaDeviceSynchronize();
  puts(pinned);

  SHOW(cudaMemcpy2D(device, 4, host, 8, 6, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device, 4, 0, 6, 2));
  cudaMemset2D(device + 1, 7, '#', 3, 3);
  memset(host, '.', 30);
  cudaMemcpy2D(host, 9, device, 7, 5, 3, cudaMemcpyDeviceToHost);
  printf("%.30s\n", host);

  int numbers[4] = {9, 9, 9, 9};
  size_t size;
  int* address;
  SHOW(cudaMemcpyToSymbol(table, numbers, 8, 4));
  SHOW(cudaMemcpyToSymbol(table, numbers, 16, 4));
  SHOW(cudaMemcpyToSymbol("table", numbers, 4));
  SHOW(cudaMemcpyToSymbol(table, numbers, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaGetSymbolSize(&size, scale));
  SHOW(cudaGetSymbolAddress((void**)&address, table));
  cudaMemcpy(numbers, address, 16, cudaMemcpyDeviceToHost);
  printf("%zu: %d %d %d %d\n", size, numbers[0], numbers[1], numbers[2], numbers[3]);

  char* plain = (char*)aligned_alloc(4096, 8192);
  SHOW(cudaHostGetDevicePointer(&none, plain, 0));
  SHOW(cudaHostUnregister(plain));
  SHOW(cudaHostRegister(plain, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(plain, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostUnregister(plain));

  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 256));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));

  SHOW(cudaDeviceReset());
  SHOW(cudaMemcpyFromSymbol(numbers, table, 16));
  printf("after the reset: %d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3]);
}
