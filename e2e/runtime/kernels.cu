// The runtime's test kernels. Rebuild with: nvcc -arch=sm_80 -ptx kernels.cu
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>

#define KERNEL extern "C" __global__ void

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL mix(unsigned* target, const unsigned* source, unsigned n, unsigned salt) {
  unsigned i = thread_index();
  if (i < n) target[i] = target[i] * 31 + source[i] + salt;
}

KERNEL saxpy(int n, float a, const float* x, float* y) {
  int i = thread_index();
  if (i < n) y[i] = a * x[i] + y[i];
}

KERNEL count_blocks(unsigned* visits) {
  visits[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] += 1;
}

struct Mixed {
  signed char small;
  float scale;
  long long wide;
  float* out;
};

KERNEL unpack(Mixed mixed, short tiny, double precise, bool flag) {
  mixed.out[0] = mixed.small;
  mixed.out[1] = mixed.scale;
  mixed.out[2] = (int)(mixed.wide >> 32);
  mixed.out[3] = tiny;
  mixed.out[4] = precise;
  mixed.out[5] = flag;
}

KERNEL follow(unsigned* const* table, unsigned* out) { out[threadIdx.x] = *table[threadIdx.x]; }

KERNEL remember(unsigned** table, unsigned* array) { *table = array; }

struct Thirty {
  const unsigned* arrays[30];
};

KERNEL sum_thirty(Thirty thirty, unsigned* out) {
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < 30; i++) sum += thirty.arrays[i][threadIdx.x];
  out[threadIdx.x] = sum;
}

KERNEL check_positive(const int* values) { assert(values[thread_index()] > 0); }

KERNEL trap_if(int condition) {
  if (condition) __trap();
}

KERNEL say(int first) { printf("line %d\n", first + thread_index()); }

KERNEL rotate(unsigned* values, unsigned* spare, int steps) {
  auto grid = cooperative_groups::this_grid();
  unsigned i = thread_index();
  for (int step = 0; step < steps; step++) {
    spare[i] = values[(i + 1) % grid.size()];
    grid.sync();
    values[i] = spare[i];
    grid.sync();
  }
}

KERNEL sample(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f); }

__constant__ float factor = 3;
__device__ float totals[4] = {1, 2, 3, 4};
__device__ float* second_total = &totals[1];

namespace demo {
__global__ void scale_totals() {
  totals[threadIdx.x] *= factor;
  if (threadIdx.x == 1) *second_total += 100;
}
}  // namespace demo
