#include <stdio.h>

// Should count how many of the numbers end in each digit.
__global__ void lastDigits(const int* numbers, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int digit = numbers[i] % 10;
  counts[digit] += 1;
}

int main() {
  const int n = 1024;
  int host[n];
  for (int i = 0; i < n; i++) host[i] = i * i;
  int *numbers, *counts;
  cudaMalloc(&numbers, sizeof host);
  cudaMalloc(&counts, 10 * sizeof(int));
  cudaMemcpy(numbers, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemset(counts, 0, 10 * sizeof(int));

  lastDigits<<<n / 256, 256>>>(numbers, counts);

  cudaMemcpy(host, counts, 10 * sizeof(int), cudaMemcpyDeviceToHost);
  int total = 0;
  for (int digit = 0; digit < 10; digit++) total += host[digit];
  printf("%d of %d squares were counted\n", total, n);
}
