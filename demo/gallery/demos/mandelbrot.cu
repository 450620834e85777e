#include "graphics.cuh"

// Floats run out of digits at a zoom of about 10^5, doubles at 10^14.
// WGSL has no doubles: Warploom computes them, bit for bit, in
// integers.
template <class Real>
__global__ void escape(unsigned* picture, int width, int height,
                       int firstRow, double left, double top,
                       double pixel, int limit, float hueStep) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y + firstRow;
  if (column >= width || row >= height) return;

  Real cx = left + column * pixel, cy = top - row * pixel;
  Real x = cx, y = cy;
  // z, and how far it moves from one pixel to the next, need few
  // digits.
  float step = pixel;
  float2 z = {float(x), float(y)}, slope = {step, 0};
  int n = 0;
#pragma unroll 1
  for (; n < limit && dot(z, z) < 256; n++) {
    slope = {2 * (z.x * slope.x - z.y * slope.y) + step,
             2 * (z.x * slope.y + z.y * slope.x)};
    Real next = fma(x, x, fma(-y, y, cx));
    y = fma(x + x, y, cy);
    x = next;
    z = {float(x), float(y)};
  }

  float3 colour = {0.02f, 0.025f, 0.06f};
  if (n < limit) {
    float size = __log2f(dot(z, z));
    float phase = hueStep * (n + 4 - __log2f(size));
    float3 band = {0.52f + 0.46f * __cosf(phase),
                   0.48f + 0.38f * __cosf(phase - 0.55f),
                   0.5f + 0.3f * __cosf(phase - 1.5f)};
    // An estimate of the distance to the set draws filaments too thin
    // to hit.
    float inverse = rsqrtf(dot(slope, slope) + 1e-30f);
    float distance = size * sqrtf(dot(z, z)) * inverse;
    float relief =
        (z.y * slope.x - z.x * slope.y) * inverse * rsqrtf(dot(z, z));
    colour = mix(colour, band * (0.92f + 0.14f * relief),
                 sqrtf(__saturatef(distance)));
  }
  picture[row * width + column] = pack(colour);
}

template __global__ void escape<double>(unsigned*, int, int, int,
                                        double, double, double, int,
                                        float);
template __global__ void escape<float>(unsigned*, int, int, int,
                                       double, double, double, int,
                                       float);

// Stretches the first `rows` of a picture over the screen, so that
// the zoom stays smooth while the next picture is computed a few rows
// a frame.
__global__ void stretch(unsigned* pixels, const unsigned* picture,
                        int width, int height, int rows, float left,
                        float top, float scale) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = left + x * scale, v = top + y * scale;
  if (x >= width || y >= height) return;
  if (u < 0 || v < 0 || u > width - 1 || v > rows - 1) return;

  pixels[y * width + x] = pack(bilinear(u, v, [&](int i, int j) {
    return unpack(cell(picture, width, rows, i, j));
  }));
}
