// Half a warp shuffles with the full mask while the other half waits at the block's barrier.
// nvcc-flags: -lineinfo
extern "C" __global__ void halves(int* out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value += __shfl_down_sync(0xffffffffu, value, 8);  // bug: deadlock
  __syncthreads();
  out[threadIdx.x] = value;
}
