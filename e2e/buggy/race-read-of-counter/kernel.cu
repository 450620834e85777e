// A counter is read while other warps still add to it.
// nvcc-flags: -lineinfo
extern "C" __global__ void count(const int* in, int* out) {
  __shared__ int positives;
  if (threadIdx.x == 0) positives = 0;
  __syncthreads();
  atomicAdd(&positives, in[threadIdx.x]);  // bug: race
  int total = positives;  // bug: race
  out[threadIdx.x] = total;
}
