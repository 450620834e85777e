// Locks of one word. Each guards an update that loses counts unless it excludes the other threads.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

__device__ void update(volatile unsigned* out) {
  __threadfence();
  unsigned before = out[0];
  out[1] = out[1] + threadIdx.x;
  __nanosleep(10);
  out[0] = before + 1;
  __threadfence();
}

KERNEL(test_before_set) {
  for (unsigned pause = 8;; pause = min(2 * pause, 256u)) {
    while (*(volatile unsigned*)state) {}
    if (atomicExch(state, 1) == 0) break;
    __nanosleep(pause);
  }
  update(out);
  *(volatile unsigned*)state = 0;
}

KERNEL(lock_bits) {
  __shared__ unsigned bits;
  if (threadIdx.x == 0) bits = 0;
  __syncthreads();
  unsigned which = threadIdx.x % n;
  while (atomicOr(&bits, 1u << which) >> which & 1) {}
  update(out + 2 * which);
  atomicAnd(&bits, ~(1u << which));
}

KERNEL(lock_within_loop) {
  for (bool done = false; !done;) {
    if (atomicCAS(state, 0, threadIdx.x + 1) == 0) {
      update(out);
      done = true;
      atomicExch(state, 0);
    }
  }
}

KERNEL(wide_lock) {
  unsigned long long* word = (unsigned long long*)state;
  while (atomicCAS(word, 0ull, (threadIdx.x + 1ull) << 32) != 0) {}
  update(out);
  atomicExch(word, 0ull);
}

__device__ unsigned short swap16(unsigned short* word, unsigned short expected, unsigned short value) {
  asm volatile("atom.cas.b16 %0, [%1], %2, %0;" : "+h"(value) : "l"(word), "h"(expected) : "memory");
  return value;
}

KERNEL(narrow_lock) {
  unsigned short* word = (unsigned short*)state + threadIdx.x % 2;
  while (swap16(word, 0, 1) != 0) {}
  update(out + threadIdx.x % 2 * 2);
  swap16(word, 1, 0);
}

KERNEL(float_lock) {
  while (atomicExch((float*)state, 1.0f) > 0.5f) {}
  update(out);
  atomicExch((float*)state, 0.0f);
}

KERNEL(lock_by_maximum) {
  while (atomicMax(state, 1u)) {}
  update(out);
  atomicMin(state, 0u);
}

KERNEL(lock_by_increment) {
  while (atomicInc(state, 0xffffffffu) >= 1) {}
  update(out);
  atomicExch(state, 0u);
}

// A reader that is refused takes its count back.
KERNEL(readers_and_writers) {
  const unsigned writer = 1u << 30;
  if (threadIdx.x % 8 == 0) {
    while (atomicOr(state, writer) & writer) {}
    while (*(volatile unsigned*)state != writer) {}
    out[2] = out[2] + 1;
    update(out);
    atomicSub(state, writer);
  } else {
    while (atomicAdd(state, 1) & writer) {
      atomicSub(state, 1);
      while (*(volatile unsigned*)state & writer) {}
    }
    __threadfence();
    out[4 + threadIdx.x] = 1 + out[2] - out[0];
    __threadfence();
    atomicSub(state, 1);
  }
}

KERNEL(limited_tries) {
  int tries = 0;
#pragma unroll 4
  while (atomicCAS(state, 0, 1) != 0)
    if (++tries == 50000000) return;
  update(out);
  atomicExch(state, 0);
}

// Moves money between two accounts, and lets go of the first lock if the second is taken.
KERNEL(two_locks) {
  int from = threadIdx.x % n, to = (from + 1) % n;
  for (;;) {
    if (atomicCAS(&state[min(from, to)], 0, 1) != 0) continue;
    if (atomicCAS(&state[max(from, to)], 0, 1) == 0) break;
    atomicExch(&state[min(from, to)], 0);
  }
  __threadfence();
  out[from] = out[from] - threadIdx.x;
  out[to] = out[to] + threadIdx.x;
  __threadfence();
  atomicExch(&state[from], 0);
  atomicExch(&state[to], 0);
}
