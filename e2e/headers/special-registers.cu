#include "special-registers.cuh"

__global__ void report() {
  unsigned threads, laneid = 4;
  asm("mov.u32 %0, %ntid.x;" : "=r"(threads));
  if (lane()%laneid == 3) printf("lane %u of %u\n", lane(), threads);
}

int main() {
  report<<<1, 4>>>();
  return cudaDeviceSynchronize();
}
