// Waits that are hidden in functions, in jumps and in other ways to read.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

__device__ __noinline__ bool try_lock(unsigned* word) { return atomicCAS(word, 0, 1) == 0; }
__device__ __noinline__ bool try_swap(unsigned* word) { return atomicExch(word, 1) == 0; }

struct Guard {
  unsigned* word;
  __device__ __noinline__ Guard(unsigned* word, bool (*attempt)(unsigned*)) : word(word) {
    while (!attempt(word)) {}
    __threadfence();
  }
  __device__ __noinline__ ~Guard() {
    __threadfence();
    atomicExch(word, 0);
  }
};

KERNEL(scoped_lock) {
  __shared__ unsigned near;
  if (threadIdx.x == 0) near = 0;
  __syncthreads();
  int side = threadIdx.x % 2;
  Guard guard(side ? state : &near, threadIdx.x % n ? try_lock : try_swap);
  out[side] = out[side] + threadIdx.x;
}

// Takes a chain of locks, one at each level of a recursion.
__device__ __noinline__ unsigned descend(unsigned* locks, volatile unsigned* out, int level) {
  if (level < 0) return 1;
  while (!try_lock(&locks[level])) {}
  __threadfence();
  unsigned before = out[level], below = descend(locks, out, level - 1);
  out[level] = before + below;
  __threadfence();
  atomicExch(&locks[level], 0);
  return below + 1;
}

KERNEL(recursive_locks) { descend(state, out, threadIdx.x % n); }

__device__ void relay(unsigned* state, volatile unsigned* out, unsigned seen) {
  out[threadIdx.x] = seen;
  atomicExch(&state[threadIdx.x], 3 * seen | 1);
}

KERNEL(two_entries) {
  unsigned seen = 1, *source = &state[threadIdx.x + 1];
  if (threadIdx.x + 1 == blockDim.x) goto done;
  if (threadIdx.x % n) goto second;
first:
  if ((seen = *(volatile unsigned*)source)) goto done;
second:
  if (!(seen = atomicOr(source, 0))) goto first;
done:
  relay(state, out, seen);
}

KERNEL(acquiring_load) {
  unsigned seen = threadIdx.x + 1 == blockDim.x;
  while (!seen) asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(&state[threadIdx.x + 1]) : "memory");
  relay(state, out, seen);
}

KERNEL(wait_with_deadline) {
  unsigned seen = threadIdx.x + 1 == blockDim.x;
  for (long long start = clock64(); !seen && clock64() - start < 4000000000ll;)
    seen = ((volatile unsigned*)state)[threadIdx.x + 1];
  relay(state, out, seen);
}

// What steers the loop passes through an array in local memory.
KERNEL(through_local_memory) {
  unsigned history[8] = {};
  int at = threadIdx.x % n;
  history[at] = threadIdx.x + 1 == blockDim.x;
  while (!history[at]) {
    at = (at + n) % 8;
    history[at] = ((volatile unsigned*)state)[threadIdx.x + 1];
  }
  relay(state, out, history[at]);
}
