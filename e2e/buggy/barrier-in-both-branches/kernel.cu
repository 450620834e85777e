// Odd and even lanes wait at different barriers.
// nvcc-flags: -lineinfo
extern "C" __global__ void exchange(int* out) {
  __shared__ int slots[64];
  int t = threadIdx.x;
  if (t & 1) {
    slots[t] = t;
    __syncthreads();  // bug: divergent-barrier
    out[t] = slots[t - 1] * 3;
  } else {
    slots[t] = out[64 + t];
    __syncthreads();  // bug: divergent-barrier
    atomicAdd(out + t, slots[t + 1]);
  }
}
