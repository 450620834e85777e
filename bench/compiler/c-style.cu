#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

const float OFFSET = 0;

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i] + OFFSET;
}

int main() {
  const int n = 1024;
  size_t bytes = n * sizeof(float);
  float* values = (float*)malloc(bytes);
  for (int i = 0; i < n; i++) values[i] = i;

  float *a, *b, *sum;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, values, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, values, bytes, cudaMemcpyHostToDevice);
  add<<<n / 256, 256>>>(a, b, sum, n);
  cudaMemcpy(values, sum, bytes, cudaMemcpyDeviceToHost);
  printf("%g\n", values[500]);

  cudaFree(a);
  cudaFree(b);
  cudaFree(sum);
  free(values);
}
