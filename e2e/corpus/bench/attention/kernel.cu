// Attention over 128 heads of 2048 tokens and 32 dimensions, with an online softmax over shared tiles.
constexpr int DIM = 32, TILE = 64;

extern "C" __global__ void attention(const float* __restrict__ Q, const float* __restrict__ K,
                                     const float* __restrict__ V, float* __restrict__ O, int tokens, float scale) {
  __shared__ __align__(16) float keys[TILE][DIM], values[TILE][DIM];
  size_t head = (size_t)blockIdx.y * tokens * DIM;
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float q[DIM], acc[DIM] = {}, peak = -INFINITY, total = 0.0f;
  for (int d = 0; d < DIM; ++d) q[d] = Q[head + row * DIM + d] * scale;
  for (int first = 0; first < tokens; first += TILE) {
    for (int i = threadIdx.x; i < TILE * DIM; i += blockDim.x) {
      keys[i / DIM][i % DIM] = K[head + first * DIM + i];
      values[i / DIM][i % DIM] = V[head + first * DIM + i];
    }
    __syncthreads();
    for (int j = 0; j < TILE; ++j) {
      float score = 0.0f;
      for (int d = 0; d < DIM; ++d) score += q[d] * keys[j][d];
      float next = fmaxf(peak, score), decay = expf(peak - next), weight = expf(score - next);
      total = total * decay + weight;
      for (int d = 0; d < DIM; ++d) acc[d] = acc[d] * decay + weight * values[j][d];
      peak = next;
    }
    __syncthreads();
  }
  for (int d = 0; d < DIM; ++d) O[head + row * DIM + d] = acc[d] / total;
}
