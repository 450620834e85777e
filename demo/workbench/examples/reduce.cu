#include <stdio.h>

// Each warp adds up its values by shuffles. Thread 0 adds up the warps.
__global__ void reduce(const int* values, int* sums) {
  __shared__ int warpSums[4];
  int sum = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);

  if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = sum;
  __syncthreads();

  if (threadIdx.x == 0) {
    sum = warpSums[0] + warpSums[1] + warpSums[2] + warpSums[3];
    sums[blockIdx.x] = sum;
    printf("block %d adds up to %d\n", blockIdx.x, sum);
  }
}
