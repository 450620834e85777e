#include <stdio.h>

__global__ void square(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int* values;
  cudaMallocManaged(&values, 4 * sizeof(int));
  square<<<1, 4>>>(values);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", values[1], values[2], values[3]);
}
