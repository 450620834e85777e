// The vector arithmetic and pixel helpers that the demos share.
#pragma once

__device__ inline float2 operator+(float2 a, float2 b) {
  return {a.x + b.x, a.y + b.y};
}
__device__ inline float2 operator-(float2 a, float2 b) {
  return {a.x - b.x, a.y - b.y};
}
__device__ inline float2 operator*(float2 a, float s) {
  return {a.x * s, a.y * s};
}
__device__ inline float dot(float2 a, float2 b) {
  return a.x * b.x + a.y * b.y;
}

__device__ inline float3 operator+(float3 a, float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
__device__ inline float3 operator-(float3 a, float3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
__device__ inline float3 operator*(float3 a, float3 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
__device__ inline float3 operator*(float3 a, float s) {
  return {a.x * s, a.y * s, a.z * s};
}
__device__ inline float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
__device__ inline float3 normalize(float3 a) {
  return a * rsqrtf(dot(a, a));
}
__device__ inline float3 xyz(float4 a) { return {a.x, a.y, a.z}; }
__device__ inline float4 withW(float3 a, float w) {
  return {a.x, a.y, a.z, w};
}

template <class T>
__device__ inline void operator+=(T& a, T b) {
  a = a + b;
}

template <class T>
__device__ inline T mix(T a, T b, float t) {
  return a + (b - a) * t;
}

__device__ inline int clamp(int value, int low, int high) {
  return min(max(value, low), high);
}

__device__ inline float smoothstep(float from, float to, float x) {
  float t = __saturatef((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

// Interpolates `at(column, row)` between the four cells around (x,
// y).
template <class Lookup>
__device__ inline auto bilinear(float x, float y, Lookup at) {
  float left = floorf(x), top = floorf(y);
  int i = left, j = top;
  return mix(mix(at(i, j), at(i + 1, j), x - left),
             mix(at(i, j + 1), at(i + 1, j + 1), x - left), y - top);
}

// The cell of a row-major grid that is nearest to (x, y).
template <class T>
__device__ inline T cell(const T* grid, int width, int height, int x,
                         int y) {
  return grid[clamp(y, 0, height - 1) * width +
              clamp(x, 0, width - 1)];
}

__device__ inline unsigned pack(float3 colour) {
  auto byte = [](float value) {
    return unsigned(__saturatef(value) * 255 + 0.5f);
  };
  return byte(colour.x) | byte(colour.y) << 8 | byte(colour.z) << 16 |
         0xff000000u;
}

__device__ inline float3 unpack(unsigned pixel) {
  return make_float3(pixel & 255, pixel >> 8 & 255,
                     pixel >> 16 & 255) *
         (1 / 255.0f);
}

// Maps any amount of light to a pixel, as film does.
__device__ inline unsigned develop(float3 light) {
  auto curve = [](float value) {
    return sqrtf(1 - __expf(-fmaxf(value, 0)));
  };
  return pack({curve(light.x), curve(light.y), curve(light.z)});
}

__device__ inline unsigned hash(unsigned h) {
  h = (h ^ h >> 16) * 0x85ebca6bu;
  h = (h ^ h >> 13) * 0xc2b2ae35u;
  return h ^ h >> 16;
}

// Advances the seed, and returns a number from 0 to 1.
__device__ inline float uniform(unsigned& seed) {
  return (hash(seed += 0x9e3779b9u) >> 8) * 0x1p-24f;
}

// Smooth value noise from 0 to 1, in layers that each have twice the
// detail of the last.
__device__ inline float noise(float x, float y, int layers) {
  float sum = 0, total = 0, weight = 1;
#pragma unroll 1
  for (int layer = 0; layer < layers; layer++, weight *= 0.5f) {
    float left = floorf(x), top = floorf(y);
    sum +=
        weight *
        bilinear(left + smoothstep(0, 1, x - left),
                 top + smoothstep(0, 1, y - top), [](int i, int j) {
                   return (hash(i + j * 7919u) >> 8) * 0x1p-24f;
                 });
    total += weight;
    float turned = 1.6f * x + 1.2f * y + 3.7f;
    y = 1.6f * y - 1.2f * x + 1.9f;
    x = turned;
  }
  return sum / total;
}
