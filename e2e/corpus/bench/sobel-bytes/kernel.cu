// Sobel edges of an 8192 x 8192 byte image, a byte a thread.
extern "C" __global__ void sobel(const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width,
                                 int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  auto at = [&](int dx, int dy) -> int {
    return in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
  };
  int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  out[y * width + x] = min((abs(across) + abs(down)) / 4, 255);
}
