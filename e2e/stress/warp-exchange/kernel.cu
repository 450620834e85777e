// Shuffles, votes and matches in a loop, with whole warps and under divergence.
extern "C" __global__ void converged(unsigned* digests, int rounds) {
  unsigned v = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
  for (int round = 0; round < rounds; ++round) {
    v = v * 31 + __shfl_xor_sync(~0u, v, round % 31 + 1);
    v ^= __shfl_sync(~0u, v >> 3, v >> 27) + __ballot_sync(~0u, v & 256);
  }
  atomicAdd(&digests[threadIdx.x % 32], v);
}

extern "C" __global__ void diverged(unsigned* digests) {
  unsigned v = (blockIdx.x * blockDim.x + threadIdx.x) * 2246822519u;
  for (int round = 0; round < 2 + (blockIdx.x + threadIdx.x / 32) % 5; ++round) {
    unsigned odd = __ballot_sync(~0u, v >> 20 & 1);
    if (v >> 20 & 1) v = v * 33 + __shfl_sync(odd, v, __ffs(odd) - 1);
    else v = v * 17 + __match_any_sync(~odd, v >> 30) + __reduce_add_sync(~odd, v);
  }
  atomicAdd(&digests[32 + threadIdx.x % 32], v);
}
