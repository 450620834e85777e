#include <cstdio>

__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int* out;
  cudaMallocManaged(&out, 32 * sizeof(int));
  square<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  printf("31 squared is %d\n", out[31]);
}
