// A single-pass scan: blocks take tickets, publish a flag and a sum in one 64-bit word, and a warp looks back.
enum : unsigned long long { PARTIAL = 1ull << 32, COMPLETE = 2ull << 32 };

extern "C" __global__ void scan(const unsigned* in, unsigned* out, volatile unsigned long long* status, unsigned* tickets) {
  __shared__ unsigned tile, before, totals[4];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  unsigned i = tile * 128 + threadIdx.x, sum = in[i];
  for (int d = 1; d < 32; d *= 2) {
    unsigned up = __shfl_up_sync(~0u, sum, d);
    if (lane >= d) sum += up;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    unsigned total = totals[0] + totals[1] + totals[2] + totals[3], prefix = 0;
    if (lane == 0) status[tile] = PARTIAL | total;
    for (int at = (int)tile - 1 - lane;; at -= 32) {
      unsigned long long word;
      do word = at < 0 ? COMPLETE : status[at];
      while (__any_sync(~0u, word < PARTIAL));
      unsigned complete = __ballot_sync(~0u, word >= COMPLETE);
      unsigned part = complete == 0 || lane < __ffs(complete) ? (unsigned)word : 0;
      for (int d = 16; d > 0; d /= 2) part += __shfl_xor_sync(~0u, part, d);
      prefix += part;
      if (complete) break;
    }
    if (lane == 0) status[tile] = COMPLETE | (prefix + total), before = prefix;
  }
  __syncthreads();
  for (int w = 0; w < warp; w++) sum += totals[w];
  out[i] = before + sum;
}
