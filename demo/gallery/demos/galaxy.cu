#include "graphics.cuh"

constexpr int TILE = 64;
constexpr float SOFTENING = 0.12f;

// Every star feels each of the first `sources` bodies.
// A block reads them through shared memory, a tile at a time.
__global__ void gravitate(const float4* bodies, float4* velocities,
                          int sources, float dt) {
  __shared__ float4 tile[TILE];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 position = xyz(bodies[i]);
  float3 pull = {0, 0, 0};

  for (int first = 0; first < sources; first += TILE) {
    if (threadIdx.x < TILE)
      tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (int j = 0; j < TILE; j++) {
      float3 r = xyz(tile[j]) - position;
      float inverse = rsqrtf(dot(r, r) + SOFTENING);
      pull += r * (tile[j].w * inverse * inverse * inverse);
    }
    __syncthreads();
  }
  velocities[i] =
      withW(xyz(velocities[i]) + pull * dt, velocities[i].w);
}

// Film has three layers: for old, young and glowing stars.
__device__ void deposit(unsigned* film, int width, int height,
                        float x, float y, int kind, float light) {
  if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return;
  int column = x, row = y;
  float right = x - column, down = y - row;
  unsigned* corner = film + 4 * (row * width + column) + kind;
  atomicAdd(corner, light * (1 - right) * (1 - down));
  atomicAdd(corner + 4, light * right * (1 - down));
  atomicAdd(corner + 4 * width, light * (1 - right) * down);
  atomicAdd(corner + 4 * width + 4, light * right * down);
}

// Moves each star, and lets it shine on a sharp film and a coarse
// one.
__global__ void shine(float4* bodies, const float4* velocities,
                      float dt, unsigned* sharp, unsigned* glow,
                      int width, int height, int coarse, float yaw,
                      float pitch, float zoom) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 p = xyz(bodies[i]) + xyz(velocities[i]) * dt;
  bodies[i] = withW(p, bodies[i].w);

  float across = p.x * __cosf(yaw) - p.y * __sinf(yaw);
  float along = p.x * __sinf(yaw) + p.y * __cosf(yaw);
  float up = along * __cosf(pitch) + p.z * __sinf(pitch);
  float x = 0.5f * width + across * zoom * height;
  float y = 0.5f * height - up * zoom * height;

  int kind = velocities[i].w;
  unsigned seed = i;
  float luminosity = 16 / (uniform(seed) + 0.012f);
  deposit(sharp, width, height, x, y, kind, luminosity);
  deposit(glow, width / coarse, height / coarse, x / coarse,
          y / coarse, kind, 64);
}

__device__ float3 tint(uint4 layers) {
  return make_float3(1.0f, 0.52f, 0.2f) * layers.x +
         make_float3(0.16f, 0.38f, 1.0f) * layers.y +
         make_float3(1.0f, 0.16f, 0.42f) * layers.z;
}

__global__ void expose(unsigned* pixels, const uint4* sharp,
                       const uint4* glow, int width, int height,
                       int coarse, float exposure) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float shrink = 1.0f / coarse;
  int columns = width / coarse, rows = height / coarse;
  float3 haze = bilinear(x * shrink, y * shrink, [&](int i, int j) {
    return tint(cell(glow, columns, rows, i, j));
  });
  float3 light =
      tint(sharp[y * width + x]) + haze * (shrink * shrink);
  float3 night = {0.0008f, 0.0012f, 0.0036f};
  pixels[y * width + x] = develop(night + light * exposure);
}
