// 32768 complex transforms of 512 points, by Stockham's radix-2 steps in shared memory.
constexpr int N = 512;

extern "C" __global__ void fft(const float2* __restrict__ in, float2* __restrict__ out) {
  __shared__ float2 stage[2][N];
  int t = threadIdx.x, from = 0;
  stage[0][t] = in[blockIdx.x * N + t];
  stage[0][t + N / 2] = in[blockIdx.x * N + t + N / 2];
  for (int span = 1; span < N; span <<= 1, from ^= 1) {
    __syncthreads();
    int k = t & (span - 1);
    float sine, cosine;
    sincospif(-(float)k / span, &sine, &cosine);
    float2 a = stage[from][t], b = stage[from][t + N / 2];
    b = make_float2(b.x * cosine - b.y * sine, b.x * sine + b.y * cosine);
    stage[from ^ 1][2 * t - k] = make_float2(a.x + b.x, a.y + b.y);
    stage[from ^ 1][2 * t - k + span] = make_float2(a.x - b.x, a.y - b.y);
  }
  __syncthreads();
  out[blockIdx.x * N + t] = stage[from][t];
  out[blockIdx.x * N + t + N / 2] = stage[from][t + N / 2];
}
