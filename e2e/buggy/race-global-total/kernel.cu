// Blocks add to one total without an atomic.
// nvcc-flags: -lineinfo
extern "C" __global__ void total(const int* in, int* sum) {
  if (threadIdx.x == 0) *sum += in[blockIdx.x];  // bug: race
}
