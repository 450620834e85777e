// An integer 8x8 DCT on shorts in shared memory, then quantisation, zigzag order and run lengths.
__constant__ short basis[8] = {5793, 8035, 7568, 6811, 5793, 4551, 3135, 1598};
__constant__ unsigned char steps[64];

union Pair { struct __align__(4) { short low, high; }; unsigned both; };

__device__ int cosine(int u, int x) {
  if (u == 0) return basis[0];
  int angle = (2 * x + 1) * u % 32;
  if (angle > 16) angle = 32 - angle;
  return angle > 8 ? -basis[16 - angle] : basis[angle];
}

__device__ void transform(short* line, int stride) {
  short in[8];
  for (int x = 0; x < 8; x++) in[x] = line[x * stride];
  for (int u = 0; u < 8; u++) {
    int sum = 0;
    for (int x = 0; x < 8; x++) sum += __mul24(in[x], cosine(u, x));
    line[u * stride] = (sum + 0x2000) >> 14;
  }
}

extern "C" __global__ void encode(const unsigned char* image, size_t pitch, short* levels, char2* runs) {
  __shared__ __align__(4) short tile[5][8][10];
  int row = threadIdx.x, b = threadIdx.y, block = blockIdx.x * 5 + b;
  const unsigned char* pixels = image + (blockIdx.x * 8 + row) * pitch + b * 8;
  for (int x = 0; x < 8; x += 2) {
    Pair pair;
    pair.low = pixels[x] - 128, pair.high = pixels[x + 1] - 128;
    memcpy(&tile[b][row][x], &pair.both, 4);
  }
  transform(tile[b][row], 1);
  __syncthreads();
  transform(&tile[b][0][row], 10);
  __syncthreads();
  for (int x = 0; x < 8; x++) {
    short value = tile[b][row][x], step = steps[row * 8 + x];
    levels[block * 64 + row * 8 + x] = tile[b][row][x] = (value + (value < 0 ? -step : step) / 2) / step;
  }
  __syncthreads();
  if (row != 0) return;
  char2* out = runs + block * 64;
  char zeros = 0;
  for (int diagonal = 0; diagonal < 15; diagonal++)
    for (int k = max(0, diagonal - 7); k <= min(7, diagonal); k++) {
      short value = diagonal & 1 ? tile[b][k][diagonal - k] : tile[b][diagonal - k][k];
      if (value == 0) zeros++;
      else *out++ = make_char2(zeros, value), zeros = 0;
    }
}
