// Threads past the end leave their slots unset, but the sum takes in all of them.
// nvcc-flags: -lineinfo
extern "C" __global__ void total(const int* in, int* out, int n) {
  __shared__ int partial[64];
  if (threadIdx.x < n) partial[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = partial[63 - threadIdx.x] + 1;  // bug: uninitialized
}
