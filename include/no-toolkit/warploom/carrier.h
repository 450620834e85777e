// The registers that a value of each size travels in.
#pragma once

#include "../vector_types.h"

namespace __warploom {

template <int bytes> struct Carrier;
template <> struct Carrier<1> { using Type = unsigned char; };
template <> struct Carrier<2> { using Type = unsigned short; };
template <> struct Carrier<4> { using Type = unsigned; };
template <> struct Carrier<8> { using Type = uint2; };
template <> struct Carrier<16> { using Type = uint4; };
template <typename T> using Bits = typename Carrier<sizeof(T)>::Type;

}  // namespace __warploom
