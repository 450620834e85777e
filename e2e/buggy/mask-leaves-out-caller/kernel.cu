// The mask has the lanes below the count, but one lane more calls.
// nvcc-flags: -lineinfo
extern "C" __global__ void prefix(int* out, int count) {
  unsigned mask = __ballot_sync(0xffffffffu, threadIdx.x < count);
  if (threadIdx.x <= count) {
    out[threadIdx.x] = threadIdx.x;
    __syncwarp(mask);  // bug: warp-mask
    out[32 + threadIdx.x] = 1;
  }
}
