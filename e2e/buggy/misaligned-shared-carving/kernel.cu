// Doubles are carved out of dynamic shared memory after an odd number of ints.
// nvcc-flags: -lineinfo
extern "C" __global__ void carve(double* out, int count) {
  extern __shared__ int pool[];
  double* sums = (double*)(pool + count);
  sums[threadIdx.x] = threadIdx.x;  // bug: misaligned
  __syncthreads();
  out[threadIdx.x] = sums[31 - threadIdx.x];
}
