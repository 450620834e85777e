// A value that indexes a local array is not checked.
// nvcc-flags: -lineinfo
extern "C" __global__ void tally(const int* in, int* out, int n) {
  int counts[16] = {};
  for (int k = 0; k < n; ++k) counts[in[k] * 1000]++;  // bug: out-of-bounds
  out[threadIdx.x] = counts[threadIdx.x & 15];
}
