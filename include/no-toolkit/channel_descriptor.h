// cudaCreateChannelDesc<T>(): the format of an array whose texels are T.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
namespace warploom_host {
template <typename Channel>
inline cudaChannelFormatDesc channels(int count) {
  int bits = 8 * sizeof(Channel);
  cudaChannelFormatKind kind = Channel(0.5) != 0  ? cudaChannelFormatKindFloat
                               : Channel(-1) < 0 ? cudaChannelFormatKindSigned
                                                 : cudaChannelFormatKindUnsigned;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}
}  // namespace warploom_host

template <typename T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() { return {0, 0, 0, 0, cudaChannelFormatKindNone}; }

#define WARPLOOM_FORMAT(T, Channel, count) \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() { return warploom_host::channels<Channel>(count); }
#define WARPLOOM_FORMATS(name, Channel)                                    \
  WARPLOOM_FORMAT(Channel, Channel, 1) WARPLOOM_FORMAT(name##1, Channel, 1) \
  WARPLOOM_FORMAT(name##2, Channel, 2) WARPLOOM_FORMAT(name##4, Channel, 4)
WARPLOOM_FORMAT(char, char, 1)
WARPLOOM_FORMATS(char, signed char)
WARPLOOM_FORMATS(uchar, unsigned char)
WARPLOOM_FORMATS(short, short)
WARPLOOM_FORMATS(ushort, unsigned short)
WARPLOOM_FORMATS(int, int)
WARPLOOM_FORMATS(uint, unsigned)
WARPLOOM_FORMATS(float, float)
#undef WARPLOOM_FORMATS
#undef WARPLOOM_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
#endif
