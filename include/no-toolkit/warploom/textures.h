// Reading from texture objects.
#pragma once

namespace __warploom {

template <typename Texel, typename = void> struct ChannelOf { using Type = Texel; };
template <typename Texel> struct ChannelOf<Texel, decltype(void(Texel::x))> { using Type = decltype(Texel::x); };

// A fetch always gives four 32-bit channels. A texel is the first few of them, perhaps narrowed.
template <typename Texel>
struct Fetched {
  using Channel = typename ChannelOf<Texel>::Type;
  static constexpr int count = sizeof(Texel) / sizeof(Channel);
  static_assert(std::is_arithmetic<Channel>::value && sizeof(Channel) <= 4 && count != 3,
                "a texel has 1, 2 or 4 channels of char, short, int or float");
  static constexpr bool isFloat = std::is_floating_point<Channel>::value, isSigned = std::is_signed<Channel>::value;

  std::conditional_t<isFloat, float, int> words[4];

  WARPLOOM_DEVICE Texel texel() const {
    Channel channels[count];
#pragma unroll
    for (int i = 0; i < count; ++i) channels[i] = words[i];
    return __builtin_bit_cast(Texel, channels);
  }
};

}  // namespace __warploom

// In `operands`, the texture is %4 and the inputs follow it.
#define WARPLOOM_FETCH_AS(type, out, instruction, coordinate, operands, ...) \
  asm(instruction ".v4." type "." coordinate " {%0, %1, %2, %3}, " operands ";" \
      : out(fetched.words[0]), out(fetched.words[1]), out(fetched.words[2]), out(fetched.words[3]) \
      : "l"(texture), __VA_ARGS__)
#define WARPLOOM_FETCH(...) \
  if constexpr (fetched.isFloat) WARPLOOM_FETCH_AS("f32", "=f", __VA_ARGS__); \
  else if constexpr (fetched.isSigned) WARPLOOM_FETCH_AS("s32", "=r", __VA_ARGS__); \
  else WARPLOOM_FETCH_AS("u32", "=r", __VA_ARGS__)
#define WARPLOOM_LIST(...) __VA_ARGS__
#define WARPLOOM_TEXTURE_WITH(name, parameters, arguments, ...) \
  template <typename T> \
  WARPLOOM_DEVICE T name(cudaTextureObject_t texture, WARPLOOM_LIST parameters) { \
    __warploom::Fetched<T> fetched; \
    __VA_ARGS__; \
    return fetched.texel(); \
  } \
  template <typename T> \
  WARPLOOM_DEVICE void name(T* texel, cudaTextureObject_t texture, WARPLOOM_LIST parameters) { \
    *texel = name<T>(texture, WARPLOOM_LIST arguments); \
  }
#define WARPLOOM_TEXTURE(name, parameters, arguments, ...) \
  WARPLOOM_TEXTURE_WITH(name, parameters, arguments, WARPLOOM_FETCH(__VA_ARGS__))

// An image has one level of detail, so a level or gradients choose nothing.
#define WARPLOOM_SHAPE(name, shape, Gradient, parameters, arguments, coordinates, ...) \
  WARPLOOM_TEXTURE(name, parameters, arguments, "tex." shape, "f32", "[%4, {" coordinates "}]", __VA_ARGS__) \
  WARPLOOM_TEXTURE(name##Lod, (WARPLOOM_LIST parameters, float level), (WARPLOOM_LIST arguments, level), \
                   "tex." shape, "f32", "[%4, {" coordinates "}]", __VA_ARGS__) \
  WARPLOOM_TEXTURE(name##Grad, (WARPLOOM_LIST parameters, Gradient dx, Gradient dy), (WARPLOOM_LIST arguments, dx, dy), \
                   "tex." shape, "f32", "[%4, {" coordinates "}]", __VA_ARGS__)

WARPLOOM_TEXTURE(tex1Dfetch, (int x), (x), "tex.1d", "s32", "[%4, {%5}]", "r"(x))
WARPLOOM_SHAPE(tex1D, "1d", float, (float x), (x), "%5", "f"(x))
WARPLOOM_SHAPE(tex2D, "2d", float2, (float x, float y), (x, y), "%5, %6", "f"(x), "f"(y))
WARPLOOM_SHAPE(tex3D, "3d", float4, (float x, float y, float z), (x, y, z), "%5, %6, %7, %7", "f"(x), "f"(y), "f"(z))
WARPLOOM_SHAPE(tex1DLayered, "a1d", float, (float x, int layer), (x, layer), "%5, %6", "r"(layer), "f"(x))
WARPLOOM_SHAPE(tex2DLayered, "a2d", float2, (float x, float y, int layer), (x, y, layer), "%5, %6, %7, %7",
               "r"(layer), "f"(x), "f"(y))
WARPLOOM_SHAPE(texCubemap, "cube", float4, (float x, float y, float z), (x, y, z), "%5, %6, %7, %7",
               "f"(x), "f"(y), "f"(z))
WARPLOOM_SHAPE(texCubemapLayered, "acube", float4, (float x, float y, float z, int layer), (x, y, z, layer),
               "%5, %6, %7, %8", "r"(layer), "f"(x), "f"(y), "f"(z))

#define WARPLOOM_GATHER(letter) WARPLOOM_FETCH("tld4." letter ".2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y))
WARPLOOM_TEXTURE_WITH(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel), switch (channel) {
  case 1: WARPLOOM_GATHER("g"); break;
  case 2: WARPLOOM_GATHER("b"); break;
  case 3: WARPLOOM_GATHER("a"); break;
  default: WARPLOOM_GATHER("r");
})

#undef WARPLOOM_GATHER
#undef WARPLOOM_SHAPE
#undef WARPLOOM_TEXTURE
#undef WARPLOOM_TEXTURE_WITH
#undef WARPLOOM_LIST
#undef WARPLOOM_FETCH
#undef WARPLOOM_FETCH_AS
