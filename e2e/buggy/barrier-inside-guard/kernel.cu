// The barrier is inside the guard, so the other threads go round it.
// nvcc-flags: -lineinfo
extern "C" __global__ void reverse(const int* in, int* out, int n) {
  __shared__ int slots[64];
  int t = threadIdx.x;
  slots[t] = 0;
  if (t < n) {
    slots[t] = in[t];
    __syncthreads();  // bug: divergent-barrier
  }
  out[t] = slots[t < n ? n - 1 - t : t];
}
