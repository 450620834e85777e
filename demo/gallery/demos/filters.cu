#include "graphics.cuh"

struct Photo {
  const unsigned* pixels;
  int width, height;

  __device__ float3 operator()(int x, int y) const {
    return unpack(cell(pixels, width, height, x, y));
  }
};

__device__ float brightness(float3 colour) {
  return dot(colour, {0.3f, 0.59f, 0.11f});
}

// A twill: each weft thread passes over two warp threads, then under
// two.
struct Weave {
  __device__ float3 operator()(Photo photo, int x, int y,
                               float size) const {
    float u = (x + 0.5f) / size, v = (y + 0.5f) / size;
    int warp = u, weft = v, turn = (warp + weft) & 3;
    bool over = turn < 2;
    float across = over ? v - weft : u - warp;
    float along = ((turn & 1) + (over ? u - warp : v - weft)) / 2;
    float round = sqrtf(4 * across * (1 - across)) *
                  (0.7f + 1.4f * along * (1 - along));
    float3 dyed = photo((warp + 0.5f) * size, (weft + 0.5f) * size);
    return (over ? dyed * 1.15f
                 : mix(dyed, {0.95f, 0.88f, 0.76f}, 0.14f)) *
           (0.3f + 0.78f * round);
  }
};

// Kuwahara's filter, the mean of whichever quadrant varies least,
// under a brush that wanders.
struct Oil {
  __device__ float3 operator()(Photo photo, int x, int y,
                               float size) const {
    float stroke = noise((x + 0.6f * y) / (3 * size),
                         (y - 0.6f * x) / (0.7f * size), 2) -
                   0.5f;
    x += 3 * size * stroke;
    y += 1.8f * size * stroke;
    float3 best = {0, 0, 0};
    float least = 1e9f;
#pragma unroll 1
    for (int quadrant = 0; quadrant < 4; quadrant++) {
      float dx = size * (quadrant & 1 ? 0.3f : -0.3f),
            dy = size * (quadrant & 2 ? 0.3f : -0.3f);
      float3 mean = {0, 0, 0};
      float squares = 0;
#pragma unroll 1
      for (int tap = 0; tap < 16; tap++) {
        float3 colour = photo(x + (tap & 3) * dx + 0.5f,
                              y + (tap >> 2) * dy + 0.5f);
        mean += colour * (1 / 16.0f);
        squares += dot(colour, colour) / 16;
      }
      float variance = squares - dot(mean, mean);
      if (variance < least) least = variance, best = mean;
    }
    return best * (1 + 0.22f * stroke);
  }
};

// Sobel's edges, drawn on paper.
struct Ink {
  __device__ float3 operator()(Photo photo, int x, int y,
                               float size) const {
    float2 edge = {0, 0};
#pragma unroll 1
    for (int tap = 0; tap < 9; tap++) {
      int i = tap % 3 - 1, j = tap / 3 - 1;
      edge += make_float2(i, j) *
              (brightness(photo(x + i, y + j)) * (i && j ? 1 : 2));
    }
    float3 paper = mix({0.97f, 0.94f, 0.88f}, photo(x, y), 0.18f);
    return mix(paper, {0.08f, 0.1f, 0.22f},
               smoothstep(0.1f, 1.6f, size * sqrtf(dot(edge, edge))));
  }
};

// Dots of cyan, magenta and yellow, each on a screen at its own
// angle.
struct Halftone {
  __device__ float3 operator()(Photo photo, int x, int y,
                               float size) const {
    auto print = [&](float light, float c, float s) {
      float u = (x * c - y * s) / size, v = (x * s + y * c) / size;
      float2 offset = {u - rintf(u), v - rintf(v)};
      float radius = 0.64f * sqrtf(1 - light);
      return 0.1f +
             0.87f * smoothstep(-0.7f, 0.7f,
                                size * (sqrtf(dot(offset, offset)) -
                                        radius));
    };
    float3 colour = photo(x, y);
    return {print(colour.x, 0.966f, 0.259f),
            print(colour.y, 0.259f, 0.966f), print(colour.z, 1, 0)};
  }
};

// Filters the photo to the right of `divide`.
template <class Filter>
__global__ void apply(unsigned* pixels, Photo photo, float size,
                      int divide) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= photo.width || y >= photo.height) return;

  float3 colour =
      x > divide ? Filter()(photo, x, y, size) : photo(x, y);
  pixels[y * photo.width + x] = x == divide ? ~0u : pack(colour);
}

template __global__ void apply<Weave>(unsigned*, Photo, float, int);
template __global__ void apply<Oil>(unsigned*, Photo, float, int);
template __global__ void apply<Ink>(unsigned*, Photo, float, int);
template __global__ void apply<Halftone>(unsigned*, Photo, float,
                                         int);

// Something to filter until you drop in a photo: hills above a lake
// at dusk.
__global__ void landscape(unsigned* pixels, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float u = float(x) / height, v = float(y) / height,
        depth = v - 0.74f;
  if (depth > 0) {
    u += depth * 0.3f * (noise(u * 5, v * 110, 2) - 0.5f);
    v -= 2.9f * depth;
  }
  float2 toSun = {u - 0.98f, v - 0.3f};
  float sun = sqrtf(dot(toSun, toSun));
  float3 mist = {1.0f, 0.66f, 0.46f};
  float3 colour =
      mix({0.2f, 0.26f, 0.55f}, mist, smoothstep(-0.15f, 0.42f, v));
  colour = mix(colour, {0.98f, 0.5f, 0.48f},
               smoothstep(0.5f, 0.75f, noise(u * 2, v * 13, 4)));
  colour += float3{0.4f, 0.3f, 0.1f} * __expf(-6 * sun);
  colour =
      mix(colour, {1, 0.97f, 0.84f}, smoothstep(0.088f, 0.083f, sun));
#pragma unroll 1
  for (int ridge = 0; ridge < 5; ridge++) {
    float below =
        v - 0.22f - 0.095f * ridge -
        (0.3f - 0.03f * ridge) * noise(u * 2.6f, 7.3f * ridge, 6);
    float3 rock = mix(float3{0.68f, 0.4f, 0.52f},
                      float3{0.04f, 0.09f, 0.2f}, ridge / 4.0f);
    colour = mix(colour, mix(rock, mist, __saturatef(below * 1.7f)),
                 __saturatef(below * height));
  }
  pixels[y * width + x] =
      pack(depth > 0 ? colour * float3{0.7f, 0.78f, 0.88f} : colour);
}
