// Scans of whole arrays, and of their runs of equal keys. The output may be the input.
#pragma once

#include <warploom/algorithms/by_key.cuh>

#include "../detail/device_calls.cuh"

namespace cub {

struct DeviceScan {
  template <class In, class Out, class Op> WARPLOOM_CUB_CALL(InclusiveScan, In in, Out out, Op op, size_t n) {
    return detail::algorithms::inclusiveScan<detail::AccumulatorOf<Op, detail::ValueOf<In>, In>>(scratch, bytes, in, out, n, op, stream);
  }
  template <class In, class Out, class Op, class T> WARPLOOM_CUB_CALL(InclusiveScanInit, In in, Out out, Op op, T initial, size_t n) {
    return detail::algorithms::inclusiveScan(scratch, bytes, in, out, n, op, detail::AccumulatorOf<Op, T, In>(initial), stream);
  }
  template <class In, class Out, class Op, class T> WARPLOOM_CUB_CALL(ExclusiveScan, In in, Out out, Op op, T initial, size_t n) {
    return detail::algorithms::exclusiveScan(scratch, bytes, in, out, n, op, detail::AccumulatorOf<Op, T, In>(initial), stream);
  }
  template <class In, class Out> WARPLOOM_CUB_CALL(InclusiveSum, In in, Out out, size_t n) {
    return InclusiveScan(scratch, bytes, in, out, Sum(), n, stream);
  }
  template <class In, class Out> WARPLOOM_CUB_CALL(ExclusiveSum, In in, Out out, size_t n) {
    return ExclusiveScan(scratch, bytes, in, out, Sum(), detail::ValueOf<In>{}, n, stream);
  }

  template <class Items, class Op> WARPLOOM_CUB_CALL(InclusiveScan, Items items, Op op, size_t n) {
    return InclusiveScan(scratch, bytes, items, items, op, n, stream);
  }
  template <class Items, class Op, class T> WARPLOOM_CUB_CALL(ExclusiveScan, Items items, Op op, T initial, size_t n) {
    return ExclusiveScan(scratch, bytes, items, items, op, initial, n, stream);
  }
  template <class Items> WARPLOOM_CUB_CALL(InclusiveSum, Items items, size_t n) { return InclusiveSum(scratch, bytes, items, items, n, stream); }
  template <class Items> WARPLOOM_CUB_CALL(ExclusiveSum, Items items, size_t n) { return ExclusiveSum(scratch, bytes, items, items, n, stream); }

  template <class Keys, class In, class Out, class Op, class Equal = Equality>
  WARPLOOM_CUB_CALL(InclusiveScanByKey, Keys keys, In in, Out out, Op op, size_t n, Equal equal = Equal()) {
    using T = detail::AccumulatorOf<Op, detail::ValueOf<In>, In>;
    return detail::withInputApart(scratch, bytes, keys, out, n, stream, [&](void *scratch, size_t &bytes, auto keys) {
      return detail::algorithms::inclusiveScanByKey<T>(scratch, bytes, keys, in, out, n, equal, op, stream);
    });
  }
  template <class Keys, class In, class Out, class Op, class T, class Equal = Equality>
  WARPLOOM_CUB_CALL(ExclusiveScanByKey, Keys keys, In in, Out out, Op op, T initial, size_t n, Equal equal = Equal()) {
    return detail::withInputApart(scratch, bytes, keys, out, n, stream, [&](void *scratch, size_t &bytes, auto keys) {
      return detail::algorithms::exclusiveScanByKey(scratch, bytes, keys, in, out, n, equal, op, detail::AccumulatorOf<Op, T, In>(initial), stream);
    });
  }
  template <class Keys, class In, class Out, class Equal = Equality>
  WARPLOOM_CUB_CALL(InclusiveSumByKey, Keys keys, In in, Out out, size_t n, Equal equal = Equal()) {
    return InclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), n, equal, stream);
  }
  template <class Keys, class In, class Out, class Equal = Equality>
  WARPLOOM_CUB_CALL(ExclusiveSumByKey, Keys keys, In in, Out out, size_t n, Equal equal = Equal()) {
    return ExclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), detail::ValueOf<In>{}, n, equal, stream);
  }
};

} // namespace cub
