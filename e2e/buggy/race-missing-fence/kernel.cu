// The last block adds up the others' results, but they publish them without a fence.
// nvcc-flags: -lineinfo
__device__ unsigned finished;

extern "C" __global__ void total(const int* in, int* partial, int* out) {
  partial[blockIdx.x] = 2 * in[blockIdx.x];  // bug: race
  if (atomicAdd(&finished, 1) != gridDim.x - 1) return;
  int sum = 0;
  for (int k = 0; k < gridDim.x; ++k) sum += partial[k];  // bug: race
  *out = sum;
}
