// Threads of one block that wait for each other's results.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

KERNEL(reversing_barrier) {
  __shared__ unsigned arrived, values[64];
  __shared__ volatile bool sense;
  if (threadIdx.x == 0) arrived = sense = 0;
  __syncthreads();
  bool own = false;
  auto meet = [&] {
    own = !own;
    __threadfence_block();
    if (atomicInc(&arrived, blockDim.x - 1) == blockDim.x - 1) sense = own;
    else while (sense != own) {}
    __threadfence_block();
  };
  unsigned value = threadIdx.x;
  for (int round = 0; round < n; round++) {
    values[threadIdx.x] = value;
    meet();
    value = 3 * value + values[(threadIdx.x + 37) % blockDim.x];
    meet();
  }
  out[threadIdx.x] = value;
}

// A triangular solve with no barrier, in which zero means "not yet".
KERNEL(back_substitution) {
  volatile float* solution = (volatile float*)state;
  float sum = 1;
  for (int column = blockDim.x - 1; column > threadIdx.x;) {
    float known = solution[column];
    if (known > 0) sum = fmodf(sum + known * (column % n), 101) + 1, column--;
  }
  solution[threadIdx.x] = sum;
  out[threadIdx.x] = sum;
}

KERNEL(warp_polls_together) {
  volatile unsigned* flags = state;
  unsigned seen = threadIdx.x;
  if (threadIdx.x + 32 < blockDim.x) {
    do seen = flags[threadIdx.x + 32];
    while (__any_sync(~0u, seen == 0));
  }
  out[threadIdx.x] = flags[threadIdx.x] = 2 * __shfl_xor_sync(~0u, seen, 5) + 1;
}

KERNEL(one_lane_polls) {
  volatile unsigned* flags = state;
  int warp = threadIdx.x / 32;
  unsigned seen = 32 * warp + 32 >= blockDim.x;
  while (!seen) {
    if (threadIdx.x % 32 == n) seen = flags[warp + 1];
    seen = __shfl_sync(~0u, seen, n);
  }
  out[threadIdx.x] = seen + threadIdx.x;
  __syncwarp();
  if (threadIdx.x % 32 == 0) flags[warp] = 7 * seen;
}

KERNEL(all_flags) {
  volatile unsigned* flags = state;
  if (threadIdx.x >= n) {
    flags[threadIdx.x] = threadIdx.x;
    return;
  }
  unsigned sum, missing;
  do {
    sum = missing = 0;
    for (int other = n; other < blockDim.x; other++) {
      unsigned flag = flags[other];
      sum += flag;
      missing += flag == 0;
    }
  } while (missing);
  out[threadIdx.x] = sum;
}

// The others wait while the last thread works for much longer than the limit of a wait.
KERNEL(slow_producer) {
  volatile unsigned* flag = state;
  if (threadIdx.x + 1 == blockDim.x) {
    unsigned value = 1;
    for (int step = 0; step < n && !flag[1]; step++) value = value * 1664525 + 1013904223;
    *flag = value | 1;
  }
  while (!*flag) {}
  out[threadIdx.x] = *flag;
  if (threadIdx.x == 0) flag[1] = 1;
}

// Every turn looks the same to the threads that stand by.
KERNEL(ping_pong) {
  volatile unsigned* ball = state;
  if (threadIdx.x == 3 || threadIdx.x == 40) {
    unsigned side = threadIdx.x == 3;
    for (int hit = 0; hit < n; hit++) {
      while (*ball != side) {}
      out[0] = 3 * out[0] + side;
      __threadfence();
      *ball = !side;
    }
    atomicAdd(state + 1, 1);
  }
  while (ball[1] < 2) {}
  __threadfence();
  out[1 + threadIdx.x] = out[0];
}

KERNEL(float_countdown) {
  float* total = (float*)state;
  atomicAdd(total, 0.5f);
  while (atomicAdd(total, 0.0f) < 0.5f * blockDim.x) {}
  out[threadIdx.x] = *(volatile float*)total;
}
