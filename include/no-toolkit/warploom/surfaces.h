// Reading and writing surface objects. x counts bytes, as in CUDA.
#pragma once

namespace __warploom {

// A texel's bytes in registers: one half word, or up to four words.
struct Texel {
  unsigned short half;
  unsigned words[4];
};

}  // namespace __warploom

// Every access names all the registers, and uses those that its size needs. The surface is %5, and coordinates follow.
#define WARPLOOM_READ(suffixes, data, coordinates, ...) \
  asm volatile("suld.b." suffixes " {" data "}, [%5, {" coordinates "}];" \
               : "=h"(v.half), "=r"(v.words[0]), "=r"(v.words[1]), "=r"(v.words[2]), "=r"(v.words[3]) \
               : "l"(surface), __VA_ARGS__)
#define WARPLOOM_WRITE(suffixes, data, coordinates, ...) \
  asm volatile("sust.b." suffixes " [%5, {" coordinates "}], {" data "};" \
               ::"h"(v.half), "r"(v.words[0]), "r"(v.words[1]), "r"(v.words[2]), "r"(v.words[3]), \
               "l"(surface), __VA_ARGS__)
#define WARPLOOM_BY_MODE(ACCESS, suffixes, ...) \
  if (mode == cudaBoundaryModeZero) ACCESS(suffixes ".zero", __VA_ARGS__); \
  else if (mode == cudaBoundaryModeClamp) ACCESS(suffixes ".clamp", __VA_ARGS__); \
  else ACCESS(suffixes ".trap", __VA_ARGS__);
#define WARPLOOM_BY_SIZE(ACCESS, shape, ...) \
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a texel has 1, 2, 4, 8 or 16 bytes"); \
  if constexpr (sizeof(T) == 1) { WARPLOOM_BY_MODE(ACCESS, shape ".b8", "%0", __VA_ARGS__) } \
  else if constexpr (sizeof(T) == 2) { WARPLOOM_BY_MODE(ACCESS, shape ".b16", "%0", __VA_ARGS__) } \
  else if constexpr (sizeof(T) == 4) { WARPLOOM_BY_MODE(ACCESS, shape ".b32", "%1", __VA_ARGS__) } \
  else if constexpr (sizeof(T) == 8) { WARPLOOM_BY_MODE(ACCESS, shape ".v2.b32", "%1, %2", __VA_ARGS__) } \
  else { WARPLOOM_BY_MODE(ACCESS, shape ".v4.b32", "%1, %2, %3, %4", __VA_ARGS__) }

#define WARPLOOM_LIST(...) __VA_ARGS__
#define WARPLOOM_PLACE(parameters) \
  cudaSurfaceObject_t surface, WARPLOOM_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define WARPLOOM_SURFACE(name, shape, parameters, arguments, ...) \
  template <typename T> \
  WARPLOOM_DEVICE T name##read(WARPLOOM_PLACE(parameters)) { \
    __warploom::Texel v; \
    WARPLOOM_BY_SIZE(WARPLOOM_READ, shape, __VA_ARGS__) \
    T texel; \
    __builtin_memcpy(&texel, sizeof(T) < 4 ? (void*)&v.half : v.words, sizeof(T)); \
    return texel; \
  } \
  template <typename T> \
  WARPLOOM_DEVICE void name##read(T* texel, WARPLOOM_PLACE(parameters)) { \
    *texel = name##read<T>(surface, WARPLOOM_LIST arguments, mode); \
  } \
  template <typename T> \
  WARPLOOM_DEVICE void name##write(T texel, WARPLOOM_PLACE(parameters)) { \
    __warploom::Texel v = {}; \
    __builtin_memcpy(sizeof(T) < 4 ? (void*)&v.half : v.words, &texel, sizeof(T)); \
    WARPLOOM_BY_SIZE(WARPLOOM_WRITE, shape, __VA_ARGS__) \
  }
// A cubemap's faces are layers.
#define WARPLOOM_LAYERS(name) \
  WARPLOOM_SURFACE(name, "a2d", (int x, int y, int layer), (x, y, layer), "%6, %7, %8, %8", "r"(layer), "r"(x), "r"(y))

WARPLOOM_SURFACE(surf1D, "1d", (int x), (x), "%6", "r"(x))
WARPLOOM_SURFACE(surf2D, "2d", (int x, int y), (x, y), "%6, %7", "r"(x), "r"(y))
WARPLOOM_SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), "%6, %7, %8, %8", "r"(x), "r"(y), "r"(z))
WARPLOOM_SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), "%6, %7", "r"(layer), "r"(x))
WARPLOOM_LAYERS(surf2DLayered)
WARPLOOM_LAYERS(surfCubemap)
WARPLOOM_LAYERS(surfCubemapLayered)

#undef WARPLOOM_LAYERS
#undef WARPLOOM_SURFACE
#undef WARPLOOM_PLACE
#undef WARPLOOM_LIST
#undef WARPLOOM_BY_SIZE
#undef WARPLOOM_BY_MODE
#undef WARPLOOM_WRITE
#undef WARPLOOM_READ
