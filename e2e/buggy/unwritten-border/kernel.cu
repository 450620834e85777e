// The first pass skips the border that the second pass reads.
// nvcc-flags: -lineinfo
extern "C" __global__ void interior(int* middle) {
  if (threadIdx.x > 0) middle[threadIdx.x] = threadIdx.x;
}

extern "C" __global__ void finish(const int* middle, int* out) {
  int value = middle[threadIdx.x];  // bug: uninitialized
  out[threadIdx.x] = value + 1;
}
