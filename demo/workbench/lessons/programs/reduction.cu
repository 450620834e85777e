#include <stdio.h>

const int THREADS = 256;

// Each block should add up its share of the n values.
__global__ void sum(const int* values, int n, int* sums) {
  __shared__ int partial[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * THREADS + t;
  if (i < n) partial[t] = values[i];
  __syncthreads();

  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

int main() {
  const int n = 1000, blocks = (n + THREADS - 1) / THREADS;
  int host[n];
  for (int i = 0; i < n; i++) host[i] = i + 1;
  int *values, *sums;
  cudaMalloc(&values, sizeof host);
  cudaMalloc(&sums, blocks * sizeof(int));
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);

  sum<<<blocks, THREADS>>>(values, n, sums);

  cudaMemcpy(host, sums, blocks * sizeof(int), cudaMemcpyDeviceToHost);
  int total = 0;
  for (int block = 0; block < blocks; block++) total += host[block];
  printf("1 + 2 + ... + %d = %d\n", n, total);
}
