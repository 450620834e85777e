#include "graphics.cuh"

// None of these kernels knows of the others. Each task says which
// maps it reads and writes, and the order follows from that.

__global__ void scatter(float* map, int width, int height, float east,
                        float scale, int layers) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  map[y * width + x] = noise((float(x) / height + east) * scale,
                             y * scale / height, layers);
}

__global__ void uplift(float* terrain, const float* plates,
                       const float* ridges, int width, int height,
                       float sea) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int i = y * width + x;
  float land = plates[i] - sea,
        crest = 1 - 2 * fabsf(2 * ridges[i] - 1);
  terrain[i] = land + 0.12f * crest * smoothstep(0, 0.25f, land);
}

// Lights each slope, then walks towards the sun to look for what
// shades it.
__global__ void illuminate(float* light, const float* terrain,
                           int width, int height, float bearing) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  auto at = [&](int i, int j) {
    return fmaxf(cell(terrain, width, height, i, j), 0);
  };
  float here = at(x, y);
  float3 sun = {0.85f * __cosf(bearing), 0.85f * __sinf(bearing),
                0.52f};
  float3 normal =
      normalize({at(x - 1, y) - at(x + 1, y),
                 at(x, y - 1) - at(x, y + 1), 7.0f / height});
  float clear = 1;
#pragma unroll 1
  for (float far = 0.006f; far < 0.1f; far *= 1.4f) {
    float above =
        at(x + sun.x * far * height, y + sun.y * far * height) - here;
    clear = fminf(clear, smoothstep(2.2f, 0.9f, above / far));
  }
  light[y * width + x] = clear * __saturatef(dot(normal, sun));
}

__global__ void vegetate(unsigned* ground, const float* terrain,
                         const float* rain, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int i = y * width + x;
  float h = terrain[i];
  float3 green =
      mix(float3{0.56f, 0.6f, 0.28f}, float3{0.13f, 0.38f, 0.24f},
          smoothstep(0.35f, 0.6f, rain[i]));
  float3 colour =
      mix({0.03f, 0.15f, 0.33f}, float3{0.07f, 0.42f, 0.56f},
          smoothstep(-0.24f, -0.03f, h));
  colour = mix(colour, {0.42f, 0.82f, 0.76f},
               smoothstep(-0.06f, 0.005f, h));
  colour = mix(colour, {0.94f, 0.86f, 0.66f},
               smoothstep(-0.003f, 0.003f, h));
  colour = mix(colour, green, smoothstep(0.008f, 0.025f, h));
  colour =
      mix(colour, {0.52f, 0.45f, 0.4f}, smoothstep(0.15f, 0.25f, h));
  ground[i] =
      pack(mix(colour, {1, 1, 1}, smoothstep(0.29f, 0.33f, h)));
}

__global__ void compose(unsigned* pixels, const unsigned* ground,
                        const float* light, const float* clouds,
                        int width, int height, float bearing,
                        float cover) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  auto cloud = [&](float far) {
    float vapour =
        cell(clouds, width, height, x + __cosf(bearing) * far,
             y + __sinf(bearing) * far);
    return smoothstep(0.9f - cover, 1.08f - cover, vapour);
  };
  int i = y * width + x;
  float sun = light[i] * (1 - 0.7f * cloud(0.04f * height));
  float3 lit = unpack(ground[i]) * (float3{0.42f, 0.5f, 0.64f} +
                                    float3{1.05f, 0.9f, 0.66f} * sun);
  pixels[i] = pack(mix(lit, {1, 0.98f, 0.95f}, 0.92f * cloud(0)));
}
