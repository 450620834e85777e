#include <stdio.h>

__global__ void kernel() {
  printf("block %d, thread %d\n", blockIdx.x, threadIdx.x);
}

int main() {
  kernel<<<2, 4>>>();
  return cudaDeviceSynchronize();
}
