// A 64-bin histogram in which each thread counts into its own bytes of shared memory.
constexpr int THREADS = 64, BINS = 64;

__device__ inline void count_word(unsigned char* mine, unsigned word) {
  for (int shift = 2; shift < 32; shift += 8) mine[((word >> shift) & 63) * THREADS]++;
}

extern "C" __global__ void histogram(unsigned* bins, const uint4* data, unsigned count) {
  __shared__ __align__(4) unsigned char counters[THREADS * BINS];
  unsigned column = ((threadIdx.x & 15) << 2) | ((threadIdx.x & 48) >> 4);
  for (int i = 0; i < BINS / 4; i++) ((unsigned*)counters)[threadIdx.x + i * THREADS] = 0;
  __syncthreads();
  for (unsigned at = __umul24(blockIdx.x, blockDim.x) + threadIdx.x; at < count; at += __umul24(blockDim.x, gridDim.x)) {
    uint4 words = data[at];
    count_word(counters + column, words.x);
    count_word(counters + column, words.y);
    count_word(counters + column, words.z);
    count_word(counters + column, words.w);
  }
  __syncthreads();
  unsigned sum = 0, at = 4 * (threadIdx.x & 15);
  for (int i = 0; i < THREADS; i++, at = (at + 1) & (THREADS - 1)) sum += counters[threadIdx.x * THREADS + at];
  atomicAdd(bins + threadIdx.x, sum);
}
