// Threads allocate, fill, check and free blocks, many times the heap's size in all.
extern "C" __global__ void churn(unsigned* totals, int rounds) {
  if (threadIdx.x >= 4) return;
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, wrong = 0;
  for (int round = 0; round < rounds; ++round) {
    int words = 1 + (id * 2654435761u + round * 40503u) % 97;
    volatile unsigned* block = (unsigned*)malloc(4 * words);
    for (int k = 0; k < words; ++k) block[k] = id + k;
    for (int k = 0; k < words; ++k) wrong += block[k] != id + k;
    free((void*)block);
  }
  atomicAdd(&totals[wrong != 0], 1);
}
