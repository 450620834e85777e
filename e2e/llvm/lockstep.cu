// Older code counts on a warp's lanes running the same statement together. Each lane reads what its neighbour wrote.
extern "C" __global__ void between_branches(volatile int *out, int) {
  __shared__ volatile int slots[32];
  int t = threadIdx.x;
  bool odd = t & 1;
  if (odd) out[32] = 1;
  slots[t] = t + 1;
  out[t] = slots[t ^ 1];
  if (odd) out[33] = 1;
}

extern "C" __global__ void around_invariant_branch(volatile int *out, int rounds) {
  __shared__ volatile int slots[32];
  int t = threadIdx.x, seen = 0;
  for (int round = 1; round <= rounds; round++) {
    if (t & 1) out[32] = round;
    slots[t] = round + t + 1 - rounds;
    seen = slots[t ^ 1];
  }
  out[t] = seen;
}

// Only the lane that is read has set the variable.
extern "C" __global__ void unset_operand(volatile int *out, int) {
  int t = threadIdx.x, first;
  if (t == 0) first = atomicAdd((int *)out + 32, 1);
  out[t] = __shfl_sync(0xffffffff, first, 0) + (t ^ 1) + 1 + (out[32] - 1);
}
