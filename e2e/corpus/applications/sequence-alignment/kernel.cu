// Smith-Waterman by wavefronts in three rotating shared rows, and edit distances by Myers's bit vectors.
extern "C" __global__ void align(const char* a, const char* b, int columns, int* best, unsigned char* moves) {
  __shared__ short rows[3][51];
  short *older = rows[0], *old = rows[1], *now = rows[2];
  int i = threadIdx.x + 1, top = 0;
  for (int k = threadIdx.x; k < 3 * 51; k += blockDim.x) rows[k / 51][k % 51] = 0;
  __syncthreads();
  b += blockIdx.x * columns, moves += blockIdx.x * blockDim.x * columns;
  for (int diagonal = 0; diagonal < blockDim.x + columns - 1; diagonal++) {
    int j = diagonal - threadIdx.x;
    if (j >= 0 && j < columns) {
      int options[4] = {0, older[i - 1] + (a[i - 1] == b[j] ? 3 : -2), old[i - 1] - 1, old[i] - 1}, pick = 0;
      for (int k = 1; k < 4; k++) if (options[k] > options[pick]) pick = k;
      top = max(top, (int)(now[i] = options[pick]));
      moves[threadIdx.x * columns + j] = pick;
    }
    __syncthreads();
    short* spare = older;
    older = old, old = now, now = spare;
  }
  atomicMax(best + blockIdx.x, top);
}

extern "C" __global__ void distance(const char* pattern, const char* text, int* out) {
  int length = threadIdx.x + 1, score = length;
  unsigned long long equal[4] = {}, plus = ~0ull, minus = 0, last = 1ull << (length - 1);
  for (int i = 0; i < length; i++) equal[pattern[i] & 3] |= 1ull << i;
  for (int j = 0; j < 40; j++) {
    unsigned long long x = equal[text[j] & 3] | minus, d = (((x & plus) + plus) ^ plus) | x, up = minus | ~(d | plus), down = plus & d;
    score += !!(up & last) - !!(down & last);
    up = up << 1 | 1;
    plus = down << 1 | ~(d | up), minus = up & d;
  }
  out[threadIdx.x] = score * 10000 + __popcll(plus) * 100 + __clzll(minus);
}
