// The first thread has no left neighbour.
// nvcc-flags: -lineinfo
extern "C" __global__ void differences(const int* in, int* out) {
  int i = threadIdx.x;
  int left = in[i - 1];  // bug: out-of-bounds
  out[i] = in[i] - left;
}
