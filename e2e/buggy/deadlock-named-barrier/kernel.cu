// The producer arrives at another barrier than the one that the consumer waits at.
// nvcc-flags: -lineinfo
extern "C" __global__ void pipeline(int* out) {
  __shared__ int slots[32];
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");  // bug: deadlock
    out[threadIdx.x] = slots[threadIdx.x];
  } else if (threadIdx.x < 64) {
    slots[threadIdx.x - 32] = threadIdx.x;
    asm volatile("bar.arrive 2, 64;" ::: "memory");
  }
}
