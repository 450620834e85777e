// Texture and surface objects, for 32-bit channels.
#pragma once

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

namespace warploom {

// The hardware always returns four channels; a texel is the first few of them.
template <typename Texel, typename Channels>
WARPLOOM_DEVICE Texel first_channels(Channels channels) {
  Texel texel;
  __builtin_memcpy(&texel, &channels, sizeof texel);
  return texel;
}

template <typename Texel>
struct TexelTraits;

#define WARPLOOM_FETCH(name, shape, type, out, coordinates, parameters, ...)                                 \
  WARPLOOM_DEVICE Channels name parameters {                                                                 \
    Channels v;                                                                                              \
    asm("tex." shape ".v4." type " {%0, %1, %2, %3}, [%4, {" coordinates "}];"                               \
        : out(v.x), out(v.y), out(v.z), out(v.w) : "l"(texture), __VA_ARGS__);                               \
    return v;                                                                                                \
  }
#define WARPLOOM_TEXELS(name, Scalar, type, out)                                                             \
  template <>                                                                                                \
  struct TexelTraits<Scalar> {                                                                               \
    using Channels = name##4;                                                                                \
    WARPLOOM_FETCH(at, "1d", type ".s32", out, "%5", (cudaTextureObject_t texture, int x), "r"(x))           \
    WARPLOOM_FETCH(sample, "1d", type ".f32", out, "%5", (cudaTextureObject_t texture, float x), "f"(x))     \
    WARPLOOM_FETCH(sample, "2d", type ".f32", out, "%5, %6",                                                 \
                   (cudaTextureObject_t texture, float x, float y), "f"(x), "f"(y))                          \
    WARPLOOM_FETCH(sample, "3d", type ".f32", out, "%5, %6, %7, %7",                                         \
                   (cudaTextureObject_t texture, float x, float y, float z), "f"(x), "f"(y), "f"(z))         \
  };                                                                                                         \
  template <> struct TexelTraits<name##2> : TexelTraits<Scalar> {};                                          \
  template <> struct TexelTraits<name##4> : TexelTraits<Scalar> {};
WARPLOOM_TEXELS(float, float, "f32", "=f")
WARPLOOM_TEXELS(int, int, "s32", "=r")
WARPLOOM_TEXELS(uint, unsigned, "u32", "=r")
#undef WARPLOOM_TEXELS
#undef WARPLOOM_FETCH

}  // namespace warploom

template <typename T>
WARPLOOM_DEVICE T tex1Dfetch(cudaTextureObject_t texture, int x) {
  return warploom::first_channels<T>(warploom::TexelTraits<T>::at(texture, x));
}

template <typename T>
WARPLOOM_DEVICE T tex1D(cudaTextureObject_t texture, float x) {
  return warploom::first_channels<T>(warploom::TexelTraits<T>::sample(texture, x));
}

template <typename T>
WARPLOOM_DEVICE T tex2D(cudaTextureObject_t texture, float x, float y) {
  return warploom::first_channels<T>(warploom::TexelTraits<T>::sample(texture, x, y));
}

template <typename T>
WARPLOOM_DEVICE T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  return warploom::first_channels<T>(warploom::TexelTraits<T>::sample(texture, x, y, z));
}

// x counts bytes, as in CUDA.
template <typename T>
WARPLOOM_DEVICE T surf2Dread(cudaSurfaceObject_t surface, int x, int y) {
  static_assert(sizeof(T) % 4 == 0, "without the CUDA toolkit, a surface's texel is a whole number of words");
  unsigned words[sizeof(T) / 4];
  for (int i = 0; i < (int)sizeof(T) / 4; ++i)
    asm volatile("suld.b.2d.b32.trap {%0}, [%1, {%2, %3}];" : "=r"(words[i]) : "l"(surface), "r"(x + 4 * i), "r"(y));
  return __builtin_bit_cast(T, words);
}

template <typename T>
WARPLOOM_DEVICE void surf2Dread(T* texel, cudaSurfaceObject_t surface, int x, int y) {
  *texel = surf2Dread<T>(surface, x, y);
}

template <typename T>
WARPLOOM_DEVICE void surf2Dwrite(T texel, cudaSurfaceObject_t surface, int x, int y) {
  static_assert(sizeof(T) % 4 == 0, "without the CUDA toolkit, a surface's texel is a whole number of words");
  unsigned words[sizeof(T) / 4];
  __builtin_memcpy(words, &texel, sizeof texel);
  for (int i = 0; i < (int)sizeof(T) / 4; ++i)
    asm volatile("sust.b.2d.b32.trap [%0, {%1, %2}], {%3};" ::"l"(surface), "r"(x + 4 * i), "r"(y), "r"(words[i]));
}
