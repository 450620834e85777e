// A D2Q9 lattice Boltzmann step on 2048 x 1792 cells, with bounce-back at obstacles.
__constant__ int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

extern "C" __global__ void collide_and_stream(const float* __restrict__ from, float* __restrict__ to,
                                              const unsigned char* __restrict__ material, int nx, int ny, float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= nx || y >= ny) return;
  const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  float f[9], density = 0.0f, u = 0.0f, v = 0.0f;
  for (int q = 0; q < 9; ++q) {
    f[q] = from[(q * ny + (y - step_y[q] + ny) % ny) * nx + (x - step_x[q] + nx) % nx];
    density += f[q];
    u += step_x[q] * f[q];
    v += step_y[q] * f[q];
  }
  u /= density;
  v /= density;
  bool solid = material[y * nx + x] == 0;
  for (int q = 0; q < 9; ++q) {
    float along = 3.0f * (step_x[q] * u + step_y[q] * v);
    float settled = weight[q] * density * (1.0f + along + 0.5f * along * along - 1.5f * (u * u + v * v));
    to[(q * ny + y) * nx + x] = solid ? f[opposite[q]] : f[q] + omega * (settled - f[q]);
  }
}
