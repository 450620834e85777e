// Stable selection, as a scan that counts the items that stay. `keep(i)` says whether item `i` does.
#pragma once

#include "reduce.cuh"
#include "scan.cuh"

namespace warploom::algorithms {

template <class Keep> struct CountKept {
  Keep keep;
  __device__ __forceinline__ unsigned operator()(unsigned i) { return keep(i) ? 1 : 0; }
};

// In the place of an output that nobody wants.
struct Nowhere {};

template <class In, class Kept, class Rejected, class Count> struct StoreSelected {
  In in;
  Kept kept;
  Rejected rejected;
  Count count;
  unsigned last;
  __device__ __forceinline__ void operator()(unsigned i, unsigned before, unsigned through) {
    if (through != (i > 0 ? before : 0)) kept[through - 1] = static_cast<ValueOf<In>>(in[i]);
    else if constexpr (!std::is_same_v<Rejected, Nowhere>) rejected[i - through] = static_cast<ValueOf<In>>(in[i]);
    if (i == last) count[0u] = through;
  }
};

// The outputs must not overlap what is read.
template <class In, class Kept, class Rejected, class Count, class Keep>
cudaError_t partition(void *memory, size_t &bytes, In in, Kept kept, Rejected rejected, Count count, size_t n, Keep keep,
                      cudaStream_t stream) {
  if (memory && n == 0) storeOne<<<1, 1, 0, stream>>>(count, 0u);
  const StoreSelected<In, Kept, Rejected, Count> store{in, kept, rejected, count, unsigned(n - 1)};
  return scanWith<unsigned>(memory, bytes, CountKept<Keep>{keep}, store, n, Add{}, stream);
}

template <class In, class Out, class Count, class Keep>
cudaError_t select(void *memory, size_t &bytes, In in, Out out, Count count, size_t n, Keep keep, cudaStream_t stream) {
  return algorithms::partition(memory, bytes, in, out, Nowhere{}, count, n, keep, stream);
}

} // namespace warploom::algorithms
