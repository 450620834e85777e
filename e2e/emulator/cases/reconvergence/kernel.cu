// Where a warp's lanes run together again, as activemask and code without __syncwarp see it.
__device__ __noinline__ int steps(int v) {
  int n = 0;
  for (; v > 1 && n < 20; ++n) v = v & 1 ? 3 * v + 1 : v / 2;
  return n;
}

extern "C" __global__ void masks(const int* in, unsigned* out) {
  int v = in[threadIdx.x], sum = 0;
  out += 16 * threadIdx.x;
  if (v & 1) out[0] = __activemask();
  else if (v & 2) out[1] = __activemask() + steps(v);
  out[2] = __activemask();
  for (int k = 0; k < v % 5; ++k) {
    if (in[(v + k) & 63] & 1) continue;
    sum += steps(k + v);
    if (sum > 30) break;
  }
  out[3] = __activemask();
  if (v % 7 == 0) return;
  if (v & 4) sum += steps(v % 6);
  out[4] = __activemask();
  switch (v % 4) {
    case 0: sum += steps(v + 1); break;
    case 1: sum ^= in[v & 63]; break;
    case 2: out[5] = __activemask(); break;
  }
  out[6] = __activemask();
#pragma unroll 1
  for (int k = 0; k < 4; ++k) {
    if ((v >> k) & 1) sum += steps(v + k);
    out[7 + k] = __activemask();
  }
  out[11] = sum;
}

extern "C" __global__ void lockstep(const int* in, int* out) {
  __shared__ volatile int partial[64];
  int t = threadIdx.x;
  partial[t] = steps(in[t]);
  __syncthreads();
  if (t >= 32) return;
  if (in[t] & 1) partial[t] += steps(in[t + 32]);
  for (int d = 32; d > 0; d /= 2) partial[t] += partial[t + d];
  if (t == 0) *out = partial[0];
}

// Shuffles in two branches meet, and lanes that have exited are not waited for.
extern "C" __global__ void across_branches(const int* in, int* out) {
  int t = threadIdx.x, v = in[t];
  if (t & 1) out[t] = __shfl_xor_sync(0xffffffffu, steps(v), 1);
  else out[t] = -__shfl_xor_sync(0xffffffffu, v, 3);
  if (t % 32 >= 20) return;
  out[64 + t] = __ballot_sync(0xffffffffu, v & 1);
  out[128 + t] = __shfl_down_sync(0xffffffffu, v, 8);
}
