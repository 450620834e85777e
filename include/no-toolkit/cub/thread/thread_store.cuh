// Stores with cache hints. WebGPU has none, but other blocks must see those that pass a cache by.
#pragma once

#include "../util_ptx.cuh"

namespace cub {

enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <CacheStoreModifier kHint, class Out, class Value> WARPLOOM_DEVICE void ThreadStore(Out out, Value value) {
  using T = std::remove_cv_t<std::remove_pointer_t<Out>>;
  if constexpr (!std::is_pointer_v<Out> || (kHint != STORE_CG && kHint != STORE_WT && kHint != STORE_VOLATILE)) *out = value;
  else if constexpr (std::is_scalar_v<T>) *(volatile T *)out = value;
  else {
    using Unit = std::conditional_t<alignof(T) % 4 == 0, unsigned, unsigned char>;
    const T item = value;
    WARPLOOM_EACH(k, int(sizeof(T) / sizeof(Unit))) ((volatile Unit *)out)[k] = ((const Unit *)&item)[k];
  }
}

} // namespace cub
