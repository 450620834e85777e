// Press Run. Then click beside a line's number in the kernel, and Debug.
#include <stdio.h>

// Every thread runs this, and works out which element is its own.
__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = i * i;
  if (threadIdx.x == 0) printf("Hello from block %d\n", blockIdx.x);
}

int main() {
  const int n = 1000;
  int* onDevice;
  cudaMalloc(&onDevice, n * sizeof(int));

  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  squares<<<blocks, threads>>>(onDevice, n);

  int onHost[n];
  cudaMemcpy(onHost, onDevice, sizeof onHost, cudaMemcpyDeviceToHost);
  printf("%d squared is %d\n", n - 1, onHost[n - 1]);
  cudaFree(onDevice);
}
