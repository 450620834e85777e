// Long enough in each block for workers to join in. Build with: nvcc -ptx -arch=sm_80 kernels.cu
#include <cstdio>

__device__ unsigned busy(unsigned x) {
  for (int k = 0; k < 500; ++k) x = x * 1664525 + (x >> 7);
  return x;
}

struct Totals {
  unsigned long long wide;
  int narrow, lock, guarded;
};

extern "C" __global__ void tally(Totals* totals, unsigned* clocks, unsigned* sink) {
  sink[threadIdx.x] = busy(threadIdx.x);
  atomicAdd(&totals->wide, 1ull << 31);
  atomicAdd(&totals->narrow, 1);
  if (threadIdx.x != 0) return;
  while (atomicCAS(&totals->lock, 0, 1) != 0) {}
  __threadfence();
  totals->guarded += 1;
  __threadfence();
  atomicExch(&totals->lock, 0);
  clocks[blockIdx.x] = clock();
  printf("%d ", blockIdx.x);
}

extern "C" __global__ void overrun(unsigned* clocks) { clocks[blockIdx.x + 1] = busy(threadIdx.x); }

extern "C" __global__ void stuck(volatile unsigned* never, unsigned* sink) {
  sink[threadIdx.x] = busy(threadIdx.x);
  if (blockIdx.x % 16 == 15) while (*never == 0) {}
}

extern "C" __global__ void endless(volatile unsigned* sink) {
  for (unsigned k = 0;; ++k) *sink = k;
}
