#include "graphics.cuh"

// Something that moves through the water, in units of the tank's
// height.
struct Paddle {
  float2 position, velocity;
  float4 ink;
};

__device__ float nearness(const Paddle& paddle, int x, int y,
                          int height) {
  float2 offset =
      make_float2(x, y) * (1.0f / height) - paddle.position;
  return __expf(-900 * dot(offset, offset));
}

// Carries the flow along itself, feeds its eddies and adds the
// paddles' push.
__global__ void advect(float2* next, const float2* flow, int width,
                       int height, const Paddle* paddles, int count,
                       float swirl) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  auto at = [&](int i, int j) {
    return cell(flow, width, height, i, j);
  };
  auto curl = [&](int i, int j) {
    return at(i + 1, j).y - at(i - 1, j).y - at(i, j + 1).x +
           at(i, j - 1).x;
  };
  float2 back = make_float2(x, y) - at(x, y) * height;
  float2 v = bilinear(back.x, back.y, at) * 0.994f;

  float2 eddy = {fabsf(curl(x, y + 1)) - fabsf(curl(x, y - 1)),
                 fabsf(curl(x - 1, y)) - fabsf(curl(x + 1, y))};
  v += eddy * (swirl * curl(x, y) * rsqrtf(dot(eddy, eddy) + 1e-12f));

#pragma unroll 1
  for (int p = 0; p < count; p++)
    v = mix(v, paddles[p].velocity,
            nearness(paddles[p], x, y, height));

  bool wall = x == 0 || y == 0 || x == width - 1 || y == height - 1;
  next[y * width + x] = wall ? float2{0, 0} : v;
}

// One Jacobi step towards the pressure that keeps the water
// incompressible.
__global__ void relax(float* next, const float* pressure,
                      const float2* flow, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;

  int i = y * width + x;
  float outflow = flow[i + 1].x - flow[i - 1].x + flow[i + width].y -
                  flow[i - width].y;
  float around = pressure[i - 1] + pressure[i + 1] +
                 pressure[i - width] + pressure[i + width];
  next[i] = 0.2495f * (around - 0.5f * outflow);
}

__global__ void project(float2* next, const float2* flow,
                        const float* pressure, int width,
                        int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;

  int i = y * width + x;
  float2 slope = {pressure[i + 1] - pressure[i - 1],
                  pressure[i + width] - pressure[i - width]};
  next[i] = flow[i] - slope * 0.5f;
}

// Carries the ink, on a grid `fine` times as dense as the flow's, and
// draws it.
__global__ void dye(unsigned* pixels, float4* next, const float4* ink,
                    int width, int height, const float2* flow,
                    int fine, const Paddle* paddles, int count,
                    float keep) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float shrink = 1.0f / fine;
  float2 v = bilinear(x * shrink, y * shrink, [&](int i, int j) {
    return cell(flow, width / fine, height / fine, i, j);
  });
  float2 back = make_float2(x, y) - v * height;
  float3 colour = bilinear(back.x, back.y, [&](int i, int j) {
    return xyz(cell(ink, width, height, i, j)) * keep;
  });

#pragma unroll 1
  for (int p = 0; p < count; p++) {
    float near = nearness(paddles[p], x, y, height);
    colour = mix(colour, xyz(paddles[p].ink), near * near);
  }
  next[y * width + x] = withW(colour, 0);
  pixels[y * width + x] =
      develop(colour * colour + float3{0.001f, 0.0015f, 0.004f});
}
