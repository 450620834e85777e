// Each group of eight lanes passes the first group's mask.
// nvcc-flags: -lineinfo
extern "C" __global__ void groups(const int* in, int* out, unsigned mask) {
  int value = in[threadIdx.x];
  value += __shfl_xor_sync(mask, value, 1, 8);  // bug: warp-mask
  out[threadIdx.x] = value;
}
