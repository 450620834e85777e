// Prefix sum of 32M integers in three launches, by warp shuffles.
__device__ unsigned warp_scan(unsigned v) {
  for (int d = 1; d < 32; d <<= 1) {
    unsigned below = __shfl_up_sync(0xffffffffu, v, d);
    if (threadIdx.x % 32 >= d) v += below;
  }
  return v;
}

// Inclusive, over the block's threads.
__device__ unsigned block_scan(unsigned v) {
  __shared__ unsigned totals[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  v = warp_scan(v);
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[lane] = warp_scan(lane < blockDim.x / 32 ? totals[lane] : 0);
  __syncthreads();
  return warp > 0 ? v + totals[warp - 1] : v;
}

extern "C" __global__ void scan_tiles(const uint4* __restrict__ in, uint4* __restrict__ out, unsigned* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uint4 v = in[i];
  unsigned own = v.x + v.y + v.z + v.w, end = block_scan(own), start = end - own;
  out[i] = make_uint4(start + v.x, start + v.x + v.y, end - v.w, end);
  if (threadIdx.x == blockDim.x - 1) sums[blockIdx.x] = end;
}

extern "C" __global__ void scan_sums(const unsigned* sums, unsigned* offsets, int each) {
  unsigned own = 0;
  for (int j = 0; j < each; ++j) own += sums[threadIdx.x * each + j];
  unsigned running = block_scan(own) - own;
  for (int j = 0; j < each; ++j) {
    offsets[threadIdx.x * each + j] = running;
    running += sums[threadIdx.x * each + j];
  }
}

extern "C" __global__ void add_offsets(uint4* out, const unsigned* offsets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned offset = offsets[blockIdx.x];
  uint4 v = out[i];
  out[i] = make_uint4(v.x + offset, v.y + offset, v.z + offset, v.w + offset);
}
