// RMS norm, rotary embedding and a gated activation on half2, with bfloat16 and 8-bit float outputs and half atomics.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

struct alignas(16) Pack { half2 pair[4]; };

extern "C" __global__ void layer(const Pack* in, const half2* gain, Pack* out, __nv_bfloat162* wide, __nv_fp8x2_e4m3* narrow, half* positives) {
  __shared__ float partial[2];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Pack pack = in[i];
  float squares = 0;
  for (half2 pair : pack.pair) {
    float2 f = __half22float2(pair);
    squares += f.x * f.x + f.y * f.y;
  }
  narrow[i] = __nv_fp8x2_e4m3(pack.pair[0]);
  wide[i] = __hfma2(__float22bfloat162_rn(__half22float2(pack.pair[1])), __float2bfloat162_rn(1.5f), __float2bfloat162_rn(-0.25f));
  half2 top = __hmax2(pack.pair[2], __shfl_xor_sync(~0u, __lowhigh2highlow(pack.pair[3]), 1));
  atomicAdd((half2*)positives + blockIdx.x, __hgt2(top, __float2half2_rn(0)));
  atomicAdd(positives + 6 + threadIdx.x % 3, __float2half(1));
  for (int d = 16; d > 0; d /= 2) squares += __shfl_down_sync(~0u, squares, d);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = squares;
  __syncthreads();
  half2 scale = __float2half2_rn(rsqrtf((partial[0] + partial[1]) / 512 + 1e-5f));
  for (int k = 0; k < 4; k++) {
    half2 v = pack.pair[k] * scale * __ldg(gain + threadIdx.x * 4 + k);
    float sine, cosine;
    sincosf(blockIdx.x * powf(10000.0f, (threadIdx.x * 4 + k) / -256.0f), &sine, &cosine);
    v = __hcmadd(v, __floats2half2_rn(cosine, sine), __float2half2_rn(0));
    pack.pair[k] = __h2div(v, __float2half2_rn(1) + h2exp(-v));
  }
  out[i] = pack;
}
