// One stable 4-bit pass of a radix sort over 16M keys: count, scan, then scatter by ballots.
constexpr int DIGITS = 16, WARPS = 8, ROUNDS = 16;

extern "C" __global__ void count(const unsigned* __restrict__ keys, unsigned* counts, int shift) {
  __shared__ unsigned bins[DIGITS];
  if (threadIdx.x < DIGITS) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int r = 0; r < ROUNDS; ++r)
    atomicAdd(&bins[keys[(blockIdx.x * ROUNDS + r) * blockDim.x + threadIdx.x] >> shift & (DIGITS - 1)], 1u);
  __syncthreads();
  if (threadIdx.x < DIGITS) counts[threadIdx.x * gridDim.x + blockIdx.x] = bins[threadIdx.x];
}

extern "C" __global__ void offsets(unsigned* counts, int each) {
  __shared__ unsigned sums[1024];
  unsigned own = 0;
  for (int j = 0; j < each; ++j) own += counts[threadIdx.x * each + j];
  sums[threadIdx.x] = own;
  for (int d = 1; d < blockDim.x; d <<= 1) {
    __syncthreads();
    unsigned below = threadIdx.x >= d ? sums[threadIdx.x - d] : 0;
    __syncthreads();
    sums[threadIdx.x] += below;
  }
  unsigned running = sums[threadIdx.x] - own;
  for (int j = 0; j < each; ++j) {
    unsigned here = counts[threadIdx.x * each + j];
    counts[threadIdx.x * each + j] = running;
    running += here;
  }
}

extern "C" __global__ void scatter(const unsigned* __restrict__ keys, const unsigned* __restrict__ starts,
                                   unsigned* __restrict__ sorted, int shift) {
  __shared__ unsigned next[DIGITS], place[WARPS][DIGITS];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (threadIdx.x < DIGITS) next[threadIdx.x] = starts[threadIdx.x * gridDim.x + blockIdx.x];
  for (int r = 0; r < ROUNDS; ++r) {
    unsigned key = keys[(blockIdx.x * ROUNDS + r) * blockDim.x + threadIdx.x], digit = key >> shift & (DIGITS - 1);
    unsigned peers = 0xffffffffu, holders = 0xffffffffu;
    for (int bit = 0; bit < 4; ++bit) {
      unsigned set = __ballot_sync(0xffffffffu, digit >> bit & 1);
      peers &= digit >> bit & 1 ? set : ~set;
      holders &= lane >> bit & 1 ? set : ~set;
    }
    if (lane < DIGITS) place[warp][lane] = __popc(holders);
    __syncthreads();
    if (threadIdx.x < DIGITS) {
      unsigned running = next[threadIdx.x];
      for (int w = 0; w < WARPS; ++w) {
        unsigned here = place[w][threadIdx.x];
        place[w][threadIdx.x] = running;
        running += here;
      }
      next[threadIdx.x] = running;
    }
    __syncthreads();
    sorted[place[warp][digit] + __popc(peers & ((1u << lane) - 1))] = key;
    __syncthreads();
  }
}
