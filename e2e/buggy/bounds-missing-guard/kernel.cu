// The last block runs past the end of the arrays.
// nvcc-flags: -lineinfo
extern "C" __global__ void scale(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i < 100 ? in[i] : 0;
  out[i] = 2 * value;  // bug: out-of-bounds
}
