// A scan and an argmin in the warp-synchronous style: volatile shared memory and no barrier within a warp.
__device__ unsigned warp_scan(unsigned value, volatile unsigned* scratch) {
  unsigned at = 2 * threadIdx.x - (threadIdx.x & 31);
  scratch[at] = 0;
  at += 32;
  scratch[at] = value;
  for (unsigned offset = 1; offset < 32; offset <<= 1) scratch[at] += scratch[at - offset];
  return scratch[at];
}

extern "C" __global__ void scan(const uint4* in, uint4* out) {
  __shared__ unsigned scratch[2 * 128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uint4 v = in[i];
  v.y += v.x, v.z += v.y, v.w += v.z;
  unsigned within = warp_scan(v.w, scratch);
  __syncthreads();
  if ((threadIdx.x & 31) == 31) scratch[threadIdx.x >> 5] = within;
  __syncthreads();
  if (threadIdx.x < 4) {
    unsigned total = scratch[threadIdx.x];
    scratch[threadIdx.x] = warp_scan(total, scratch) - total;
  }
  __syncthreads();
  unsigned before = within - v.w + scratch[threadIdx.x >> 5];
  out[i] = make_uint4(v.x + before, v.y + before, v.z + before, v.w + before);
}

template <int Step> __device__ void keep_least(volatile double* key, volatile short* index, int t) {
  double mine = key[t], other = key[t + Step];
  short here = index[t], there = index[t + Step];
  key[t] = other < mine ? other : mine;
  index[t] = other < mine ? there : here;
}

extern "C" __global__ void argmin(const double* in, short* where) {
  __shared__ double key[64];
  __shared__ short index[64];
  int t = threadIdx.x;
  key[t] = in[blockIdx.x * 64 + t];
  index[t] = t;
  __syncthreads();
  if (t >= 32) return;
  keep_least<32>(key, index, t);
  keep_least<16>(key, index, t);
  keep_least<8>(key, index, t);
  keep_least<4>(key, index, t);
  keep_least<2>(key, index, t);
  keep_least<1>(key, index, t);
  if (t == 0) where[blockIdx.x] = index[0];
}
