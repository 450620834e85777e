// Reads an array with a cache hint.
#pragma once

#include "../detail/indexed.cuh"
#include "../thread/thread_load.cuh"

namespace cub {

template <CacheLoadModifier kHint, class T, class Offset = ptrdiff_t>
struct CacheModifiedInputIterator : detail::Indexed<CacheModifiedInputIterator<kHint, T, Offset>, std::remove_cv_t<T>, Offset> {
  const T *items;

  WARPLOOM_BOTH CacheModifiedInputIterator(const T *items) : items(items) {}
  WARPLOOM_DEVICE T at(Offset i) const { return ThreadLoad<kHint>(items + i); }
  WARPLOOM_BOTH const T *origin() const { return items; }
};

} // namespace cub
