#include <stdio.h>

__global__ void triple(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
}

int main() {
  const int n = 2048, half = n / 2, bytes = half * sizeof(int);
  int *host, *device;
  cudaMallocHost(&host, 2 * bytes);
  cudaMalloc(&device, 2 * bytes);
  for (int i = 0; i < n; i++) host[i] = i;

  // Each half should go in, be tripled and come back on its own stream.
  cudaStream_t streams[2];
  for (int s = 0; s < 2; s++) {
    cudaStreamCreate(&streams[s]);
    int *here = host + s * half, *there = device + s * half;
    cudaMemcpyAsync(there, here, bytes, cudaMemcpyDefault, streams[s]);
    triple<<<half / 256, 256>>>(there);
    cudaMemcpy(here, there, bytes, cudaMemcpyDefault);
  }
  cudaDeviceSynchronize();  // The host must wait before it reads.

  int total = 0;
  for (int i = 0; i < n; i++) total += host[i];
  printf("the total is %d\n", total);
}
