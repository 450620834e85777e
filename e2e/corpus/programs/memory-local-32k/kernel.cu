// Each thread shuffles and walks a table of 32 KB in its local memory.
extern "C" __global__ void walk(const unsigned* seeds, unsigned* out) {
  constexpr int N = 8192;
  unsigned table[N];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = seeds[i];
#pragma unroll 1
  for (int k = 0; k < N; ++k) table[k] = k * 2654435761u + state;
#pragma unroll 1
  for (int k = 0; k < 500; ++k) {
    state = state * 1664525u + 1013904223u;
    table[state >> 19] ^= table[state % N] + k;
    state += table[(state >> 7) % N];
  }
  out[i] = state + table[0] + table[N - 1];
}
