// Blocks of an ordinary launch that wait only for blocks which have started.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

KERNEL(block_holds_lock) {
  if (threadIdx.x == 0)
    while (atomicCAS(state, 0, 1)) {}
  __threadfence();
  __syncthreads();
  out[threadIdx.x] = out[threadIdx.x] + blockIdx.x * threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(state, 0);
}

KERNEL(block_tries_together) {
  while (!__syncthreads_or(threadIdx.x == 0 && atomicExch(state, 1) == 0)) {}
  __threadfence();
  out[threadIdx.x] = out[threadIdx.x] + blockIdx.x * threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(state, 0);
}

KERNEL(bucket_locks) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, bucket = thread * 2654435761u % n;
  while (atomicExch(&state[bucket], 1)) {}
  __threadfence();
  out[bucket] = out[bucket] + thread;
  __threadfence();
  atomicExch(&state[bucket], 0);
}

// A scan in one pass. A block's word has its own sum, and later the sum of all up to it.
KERNEL(look_back) {
  const unsigned long long partial = 1ull << 32, complete = 2ull << 32;
  unsigned long long* words = (unsigned long long*)(state + 2);
  __shared__ unsigned place, before;
  if (threadIdx.x == 0) {
    place = atomicAdd(state, 1);
    unsigned own = place * place + n, sum = 0;
    atomicExch(&words[place], partial | own);
    for (int other = place - 1; other >= 0; other--) {
      unsigned long long word;
      while ((word = ((volatile unsigned long long*)words)[other]) < partial) {}
      sum += word;
      if (word >= complete) break;
    }
    atomicExch(&words[place], complete | (sum + own));
    before = sum;
  }
  __syncthreads();
  if (threadIdx.x < 4) out[4 * place + threadIdx.x] = before + threadIdx.x;
}

// Each block waits for the one that started before it, which works for long meanwhile.
KERNEL(slow_chain) {
  volatile unsigned* results = state + 1;
  if (threadIdx.x != 0) return;
  unsigned place = atomicAdd(state, 1), value = 1;
  if (place > 0)
    while (!(value = results[place - 1])) {}
  for (int step = 0; step < n; step++) value = (value ^ value >> 7) * 1664525 + 1;
  out[place] = results[place] = value | 1;
}
