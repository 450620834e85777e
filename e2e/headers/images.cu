// Textures and surfaces of each kind of texel.
#include "probe.cuh"

using Texture = cudaTextureObject_t;
using Surface = cudaSurfaceObject_t;

#define TEXELS(name, Channel, texture) \
  NOTE(tex2D<Channel>(texture, x, y)), NOTE(tex2D<name##1>(texture, x, y)), NOTE(tex2D<name##2>(texture, x, y)), NOTE(tex2D<name##4>(texture, x, y))
#define WRITTEN(T, surface) \
  NOTE((surf2Dwrite(bitsAs<T>(data), surface, column * 16, row), surf2Dread<T>(surface, column * 16, row)))

// Each image has 32 by 16 texels of four channels.
extern "C" __global__ void check(Probe probe, Texture chars, Texture uchars, Texture shorts, Texture ushorts,
                                 Texture ints, Texture uints, Texture floats,
                                 Texture line, Texture volume, Surface surface) {
  const int column = probe.thread() % 32, row = probe.thread() / 32;
  const float x = column * 1.1f - 1, y = row + 0.25f;
  TEXELS(char, char, chars), TEXELS(uchar, unsigned char, uchars), TEXELS(short, short, shorts);
  TEXELS(ushort, unsigned short, ushorts), TEXELS(int, int, ints), TEXELS(uint, unsigned, uints), TEXELS(float, float, floats);
  NOTE(tex1D<float2>(line, x)), NOTE(tex1Dfetch<float4>(line, column)), NOTE(tex3D<float>(volume, x / 4, y / 2, row % 8));
  NOTE(tex2Dgather<float4>(floats, x, y, 2)), NOTE(tex2Dgather<uchar4>(uchars, x, y));
  ushort2 texel;
  NOTE((tex2D(&texel, ushorts, x, y), texel));

  const uint4 data = {probe.random(0), probe.random(1), probe.random(2), probe.random(3)};
  WRITTEN(unsigned char, surface), WRITTEN(short, surface), WRITTEN(uchar2, surface), WRITTEN(char4, surface);
  WRITTEN(int, surface), WRITTEN(ushort4, surface), WRITTEN(int2, surface), WRITTEN(uint4, surface);
  NOTE(surf2Dread<int4>(surface, (column + 32) * 16, row, cudaBoundaryModeZero));
}
