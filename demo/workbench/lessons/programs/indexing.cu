#include <stdio.h>

// Should set out[i] to the square of i, for every i.
__global__ void squares(int* out) {
  int i = threadIdx.x;
  out[i] = i * i;
}

int main() {
  const int n = 1024;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  cudaMemset(out, 0, n * sizeof(int));

  squares<<<4, 256>>>(out);  // 4 blocks of 256 threads

  int result[n];
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  for (int i = 100; i < n; i += 200)
    printf("%d squared is %d\n", i, result[i]);
}
