// An index runs from one shared array into the next, which the hardware does not notice.
// nvcc-flags: -lineinfo
extern "C" __global__ void pairs(const int* in, int* out) {
  __shared__ int keys[64], values[64];
  keys[threadIdx.x] = in[threadIdx.x];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  int next = keys[threadIdx.x + 1];  // bug: out-of-bounds
  out[threadIdx.x] = next + values[63 - threadIdx.x];
}
