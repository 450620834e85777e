// Reductions of whole arrays, and of their runs of equal keys.
#pragma once

#include <warploom/algorithms/by_key.cuh>

#include "../detail/arg_extremes.cuh"
#include "../iterator/constant_input_iterator.cuh"
#include "../iterator/transform_input_iterator.cuh"

namespace cub {

struct DeviceReduce {
  template <class In, class Out, class Op, class T> WARPLOOM_CUB_CALL(Reduce, In in, Out out, size_t n, Op op, T initial) {
    return detail::algorithms::reduce(scratch, bytes, in, out, n, op, detail::AccumulatorOf<Op, T, In>(initial), stream);
  }

  template <class In, class Out, class Op, class Function, class T>
  WARPLOOM_CUB_CALL(TransformReduce, In in, Out out, size_t n, Op op, Function function, T initial) {
    using Item = typename detail::ResultOf<Function, detail::ValueOf<In>>::type;
    return Reduce(scratch, bytes, TransformInputIterator<Item, Function, In>(in, function), out, n, op, initial, stream);
  }

  template <class In, class Out> WARPLOOM_CUB_CALL(Sum, In in, Out out, size_t n) {
    return Reduce(scratch, bytes, in, out, n, cub::Sum(), detail::OutputOf<Out, In>{}, stream);
  }
  template <class In, class Out> WARPLOOM_CUB_CALL(Min, In in, Out out, size_t n) {
    return Reduce(scratch, bytes, in, out, n, cub::Min(), Traits<detail::ValueOf<In>>::Max(), stream);
  }
  template <class In, class Out> WARPLOOM_CUB_CALL(Max, In in, Out out, size_t n) {
    return Reduce(scratch, bytes, in, out, n, cub::Max(), Traits<detail::ValueOf<In>>::Lowest(), stream);
  }

#define WARPLOOM_ARG_EXTREME(Name) \
  template <class In, class Out> WARPLOOM_CUB_CALL(Name, In in, Out out, size_t n) { \
    return extreme<cub::Name>(scratch, bytes, in, detail::StorePair<Out, ConstantInputIterator<int>, detail::ValueOf<In>>{out, 0}, n, stream); \
  } \
  template <class In, class Values, class Indices> WARPLOOM_CUB_CALL(Name, In in, Values value, Indices index, size_t n) { \
    return extreme<cub::Name>(scratch, bytes, in, detail::StoreApart<Values, Indices>{value, index}, n, stream); \
  }
  WARPLOOM_ARG_EXTREME(ArgMin)
  WARPLOOM_ARG_EXTREME(ArgMax)
#undef WARPLOOM_ARG_EXTREME

  template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class Op>
  WARPLOOM_CUB_CALL(ReduceByKey, Keys keys, KeysOut keysOut, Values values, ValuesOut valuesOut, Count runs, Op op, size_t n) {
    using T = detail::AccumulatorOf<Op, detail::ValueOf<Values>, Values>;
    return detail::withInputApart(scratch, bytes, keys, keysOut, n, stream, [&](void *scratch, size_t &bytes, auto keys) {
      return detail::withInputApart(scratch, bytes, values, valuesOut, n, stream, [&](void *scratch, size_t &bytes, auto values) {
        return detail::algorithms::reduceByKey<T>(scratch, bytes, keys, values, keysOut, valuesOut, runs, n, Equality(), op, stream);
      });
    });
  }

private:
  template <class Choose, class In, class Store> WARPLOOM_CUB_CALL(extreme, In in, Store store, size_t n) {
    if (n > size_t(Traits<int>::Max())) return cudaErrorInvalidValue;
    return detail::algorithms::reduce(scratch, bytes, ArgIndexInputIterator<In, int>(in), detail::ExtremeOutput<Store>{store}, n,
                                      detail::ArgExtreme<Choose>(), detail::noExtreme<Choose, detail::ValueOf<In>>(), stream);
  }
};

} // namespace cub
