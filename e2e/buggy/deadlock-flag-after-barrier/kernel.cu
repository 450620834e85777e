// One warp waits for a flag that the other sets only after a barrier that needs them both.
// nvcc-flags: -lineinfo
extern "C" __global__ void handshake(volatile int* flag) {
  if (threadIdx.x == 0) while (*flag == 0) {}  // bug: deadlock
  __syncthreads();
  if (threadIdx.x == 32) *flag = 1;
}
