#include <cuda_runtime.h>

#include <iostream>
#include <vector>

const float OFFSET = 0;

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i] + OFFSET;
}

int main() {
  const int n = 1024;
  size_t bytes = n * sizeof(float);
  std::vector<float> values(n);
  for (int i = 0; i < n; i++) values[i] = i;

  float *a, *b, *sum;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, values.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, values.data(), bytes, cudaMemcpyHostToDevice);
  add<<<n / 256, 256>>>(a, b, sum, n);
  cudaMemcpy(values.data(), sum, bytes, cudaMemcpyDeviceToHost);
  std::cout << values[500] << std::endl;

  cudaFree(a);
  cudaFree(b);
  cudaFree(sum);
}
