// Only part of a local table is filled.
// nvcc-flags: -lineinfo
extern "C" __global__ void lookup(const int* in, int* out, int n) {
  int table[32];
  for (int k = 0; k < n; ++k) table[k] = in[k];
  out[threadIdx.x] = 3 * table[threadIdx.x];  // bug: uninitialized
}
