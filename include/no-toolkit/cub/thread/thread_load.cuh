// Loads with cache hints. WebGPU has none, but those that pass a cache by must see other blocks' stores.
#pragma once

#include "../util_ptx.cuh"

namespace cub {

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };

template <CacheLoadModifier kHint, class In> WARPLOOM_DEVICE warploom::algorithms::ValueOf<In> ThreadLoad(In in) {
  using T = warploom::algorithms::ValueOf<In>;
  if constexpr (!std::is_pointer_v<In> || (kHint != LOAD_CG && kHint != LOAD_CV && kHint != LOAD_VOLATILE)) return *in;
  else if constexpr (std::is_scalar_v<T>) return *(const volatile T *)in;
  else {
    using Unit = std::conditional_t<alignof(T) % 4 == 0, unsigned, unsigned char>;
    alignas(T) Unit units[sizeof(T) / sizeof(Unit)];
    WARPLOOM_EACH(k, int(sizeof(T) / sizeof(Unit))) units[k] = ((const volatile Unit *)in)[k];
    return *(const T *)units;
  }
}

} // namespace cub
