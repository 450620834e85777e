// An early return skips the unlock.
// nvcc-flags: -lineinfo
extern "C" __global__ void append(int* lock, volatile int* count, int limit) {
  while (atomicCAS(lock, 0, 1) != 0) {}  // bug: deadlock
  __threadfence();
  if (*count >= limit) return;
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}
