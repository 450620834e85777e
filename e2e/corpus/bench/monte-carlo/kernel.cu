// Asian option prices from 1M paths of 64 steps, with the maths library's logf, cosf and expf.
__device__ float uniform(unsigned long long& state) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return ((unsigned)(state >> 40) + 0.5f) / 16777216.0f;
}

extern "C" __global__ void price(float* payoffs, int steps, float start, float strike, float drift, float volatility) {
  int path = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long state = (path + 1ull) * 0x9e3779b97f4a7c15ull;
  float value = start, sum = 0.0f;
  for (int step = 0; step < steps; ++step) {
    float radius = sqrtf(-2.0f * logf(uniform(state)));
    value *= expf(drift + volatility * radius * cosf(6.2831853f * uniform(state)));
    sum += value;
  }
  payoffs[path] = fmaxf(sum / steps - strike, 0.0f);
}
