// Shared counters are never cleared.
// nvcc-flags: -lineinfo
extern "C" __global__ void histogram(const int* in, int* out) {
  __shared__ int bins[64];
  atomicAdd(&bins[in[threadIdx.x] & 63], 1);  // bug: uninitialized
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
