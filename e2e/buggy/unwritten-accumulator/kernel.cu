// The output is added to, but was never set.
// nvcc-flags: -lineinfo
extern "C" __global__ void accumulate(const int* in, int* sums) {
  int value = in[threadIdx.x];
  sums[threadIdx.x] += value;  // bug: uninitialized
}
