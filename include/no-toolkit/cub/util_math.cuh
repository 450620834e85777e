// Division that rounds up.
#pragma once

#include "config.cuh"

namespace cub {
template <class A, class B> WARPLOOM_BOTH constexpr A DivideAndRoundUp(A a, B b) { return A(a / b + (a % b != 0)); }
} // namespace cub
