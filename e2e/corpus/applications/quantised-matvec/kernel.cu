// Quantisation to 8 and 4 bits in packed blocks of 34 and 18 bytes, and their product through dp4a.
#include <cuda_fp16.h>
struct Block8 { half scale; signed char q[32]; };
struct Block4 { half scale; unsigned char q[16]; };

__device__ float warp_max(float v) {
  for (int d = 16; d > 0; d >>= 1) v = fmaxf(v, __shfl_xor_sync(~0u, v, d));
  return v;
}

// A power of two, so that every build rounds alike.
__device__ float scale_for(float value, int bits) { return __int_as_float((__float_as_int(warp_max(fabsf(value))) & 0x7f800000) - ((bits - 2) << 23)); }

extern "C" __global__ void quantise8(const float* x, Block8* out) {
  int b = blockIdx.x * blockDim.y + threadIdx.y;
  float value = x[b * 32 + threadIdx.x], scale = scale_for(value, 8);
  out[b].q[threadIdx.x] = fminf(roundf(value / scale), 127);
  if (threadIdx.x == 0) out[b].scale = __float2half(scale);
}

extern "C" __global__ void quantise4(const float* x, Block4* out) {
  int b = blockIdx.x * blockDim.y + threadIdx.y;
  float value = x[b * 32 + threadIdx.x], scale = scale_for(value, 4);
  int low = min(15, __float2int_rn(value / scale) + 8), high = __shfl_down_sync(~0u, low, 16);
  if (threadIdx.x < 16) out[b].q[threadIdx.x] = low | high << 4;
  if (threadIdx.x == 0) out[b].scale = __float2half(scale);
}

__device__ int word_at(const void* bytes, int i) {
  const unsigned short* halves = (const unsigned short*)bytes + 2 * i;
  return halves[0] | halves[1] << 16;
}

__device__ int dot4(int a, int b, int sum) {
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

extern "C" __global__ void matvec(const Block4* __restrict__ weights, const Block8* __restrict__ x, float* y, int blocks, int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y, part = threadIdx.x % 4;
  if (row >= rows) return;
  float sum = 0;
  for (int b = threadIdx.x / 4; b < blocks; b += 8) {
    const Block4& w = weights[row * blocks + b];
    int packed = word_at(w.q, part), dot = 0;
    for (int h = 0; h < 2; h++) dot = dot4(__vsubss4(packed >> 4 * h & 0x0f0f0f0f, 0x08080808), word_at(x[b].q, part + 4 * h), dot);
    sum += __half2float(w.scale) * __half2float(x[b].scale) * dot;
  }
  for (int d = 16; d > 0; d >>= 1) sum += __shfl_xor_sync(~0u, sum, d);
  if (threadIdx.x == 0) y[row] = sum;
}
