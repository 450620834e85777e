// A tree reduction lacks the barrier between its rounds.
// nvcc-flags: -lineinfo
extern "C" __global__ void sum(const int* in, int* out) {
  __shared__ int partial[256];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];  // bug: race
  }
  if (t == 0) *out = partial[0];
}
