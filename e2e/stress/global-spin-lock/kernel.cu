// One thread of every block takes one of a few locks in global memory and updates plain words under it.
extern "C" __global__ void locked(int* locks, volatile unsigned* totals) {
  if (threadIdx.x != blockIdx.x % blockDim.x) return;
  int which = blockIdx.x % 4;
  while (atomicCAS(&locks[which], 0, 1) != 0) {}
  __threadfence();
  totals[2 * which] = totals[2 * which] + blockIdx.x;
  totals[2 * which + 1] = totals[2 * which + 1] + 1;
  __threadfence();
  atomicExch(&locks[which], 0);
}
