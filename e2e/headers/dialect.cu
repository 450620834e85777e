// What nvcc accepts, and clang would not without help.
#include <cuda_fp16.h>

#include <cinttypes>

#include "probe.cuh"

static_assert(std::is_same<int64_t, long>::value && std::is_same<decltype(UINT64_MAX), uint64_t>::value);
static_assert(sizeof PRId64 == sizeof "ld");

// A program's own min gives way to CUDA's on the other side.
int min(int a, int b) { return a < b ? a : b; }

template <typename Index> __device__ unsigned flat(Index index) { return index.x + 100 * index.y; }

extern "C" __global__ void check(Probe probe) {
  const int i = probe.word(0);
  const auto copy = threadIdx;
  NOTE(copy.y), NOTE(flat(blockDim)), NOTE(dim3(gridDim)), NOTE((uint3)blockIdx), NOTE(min(i, warpSize));
  NOTE(std::max(i, 3)), NOTE((__uint32_t)i);

  volatile half cells[2];
  cells[0] = half(probe.thread()) + half(1), cells[1] = cells[0];
  half sum = cells[1];
  sum += 2.f, sum *= 2;
  NOTE(sum), NOTE(!sum), NOTE(fmaxf(sum, 9));
}
