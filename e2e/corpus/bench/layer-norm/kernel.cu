// Layer normalisation of 8192 rows of 4096 floats, a block a row.
__device__ float block_sum(float v, float* partial) {
  for (int d = 16; d > 0; d >>= 1) v += __shfl_xor_sync(0xffffffffu, v, d);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v;
  __syncthreads();
  v = threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0.0f;
  for (int d = 16; d > 0; d >>= 1) v += __shfl_xor_sync(0xffffffffu, v, d);
  return v;
}

extern "C" __global__ void layer_norm(const float* __restrict__ in, const float* __restrict__ gain,
                                      const float* __restrict__ bias, float* __restrict__ out, int width) {
  __shared__ float sums[32], squares[32];
  in += (size_t)blockIdx.x * width;
  out += (size_t)blockIdx.x * width;
  float sum = 0.0f, square = 0.0f;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += in[i];
  float mean = block_sum(sum, sums) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) square += (in[i] - mean) * (in[i] - mean);
  float scale = rsqrtf(block_sum(square, squares) / width + 1e-5f);
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[i] = (in[i] - mean) * scale * gain[i] + bias[i];
}
