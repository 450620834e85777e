#include <stdio.h>

// Should double each of the n values.
__global__ void twice(int* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] *= 2;
}

int main() {
  const int n = 1000;
  int host[n];
  for (int i = 0; i < n; i++) host[i] = i;
  int* values;
  cudaMalloc(&values, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);

  const int threads = 256;
  const int blocks = n / threads;
  twice<<<blocks, threads>>>(values, n);

  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  printf("twice 1 is %d, and twice 999 is %d\n", host[1], host[999]);
}
