// Loops that atomics steer, but in which no thread needs another.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, unsigned* out, int n)

KERNEL(product) {
  unsigned seen = *out, expected;
  do {
    expected = seen;
    seen = atomicCAS(out, expected, (expected + 1) * (2 * threadIdx.x + 1) - 1);
  } while (seen != expected);
}

KERNEL(float_maximum) {
  float own = threadIdx.x * 37 % n;
  for (unsigned seen = *(volatile unsigned*)out; __uint_as_float(seen) < own;) {
    unsigned expected = seen;
    if ((seen = atomicCAS(out, expected, __float_as_uint(own))) == expected) break;
  }
}

KERNEL(double_sum) {
  unsigned long long *cell = (unsigned long long*)out, seen = *cell, expected;
  do {
    expected = seen;
    seen = atomicCAS(cell, expected, __double_as_longlong(__longlong_as_double(expected) + threadIdx.x));
  } while (seen != expected);
}

KERNEL(push_on_stack) {
  unsigned top;
  do state[1 + threadIdx.x] = top = *(volatile unsigned*)state;
  while (atomicCAS(state, top, threadIdx.x + 1) != top);
  atomicAdd(out, top == 0);
}

KERNEL(open_addressing) {
  unsigned key = threadIdx.x % n * 8 + 1, slot = key % 64, seen;
  while ((seen = atomicCAS(&state[slot], 0, key)) != 0 && seen != key) slot = (slot + 1) % 64;
  if (seen == 0) atomicAdd(out, key);
}

KERNEL(shared_counter) {
  for (unsigned task; (task = atomicAdd(state, 1)) < n;) out[task] = task * task;
}

KERNEL(union_find) {
  volatile unsigned* parents = state;
  unsigned a = threadIdx.x + 1, b = threadIdx.x * 7 % n + 1;
  for (;;) {
    while (parents[a]) a = parents[a];
    while (parents[b]) b = parents[b];
    if (a == b) return;
    if (atomicCAS(&state[max(a, b)], 0, min(a, b)) == 0) break;
  }
  atomicAdd(out, 1);
}
