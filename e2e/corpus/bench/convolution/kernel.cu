// A 7 x 7 convolution of 8192 x 4096 floats, with the filter in constant memory and a shared tile.
constexpr int RADIUS = 3, SIDE = 2 * RADIUS + 1, TILE_X = 32, TILE_Y = 8;
__constant__ float filter[SIDE][SIDE];

extern "C" __global__ void convolve(const float* __restrict__ in, float* __restrict__ out, int width, int height) {
  __shared__ float tile[TILE_Y + 2 * RADIUS][TILE_X + 2 * RADIUS];
  int left = blockIdx.x * TILE_X, top = blockIdx.y * TILE_Y;
  for (int row = threadIdx.y; row < TILE_Y + 2 * RADIUS; row += TILE_Y) {
    for (int column = threadIdx.x; column < TILE_X + 2 * RADIUS; column += TILE_X) {
      int x = left + column - RADIUS, y = top + row - RADIUS;
      tile[row][column] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
    }
  }
  __syncthreads();
  float sum = 0.0f;
  for (int dy = 0; dy < SIDE; ++dy) {
    for (int dx = 0; dx < SIDE; ++dx) sum += filter[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  out[(top + threadIdx.y) * width + left + threadIdx.x] = sum;
}
