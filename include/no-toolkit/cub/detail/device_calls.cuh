// What the device-wide calls share. With no scratch memory, each only says how much it needs.
#pragma once

#include <warploom/algorithms/common.cuh>

#include "../thread/thread_operators.cuh"
#include "../util_debug.cuh"

// Declares a call. Older programs pass `debug_synchronous` after the stream.
#define WARPLOOM_CUB_CALL(Name, ...) \
  static cudaError_t Name(void *scratch, size_t &bytes, __VA_ARGS__, cudaStream_t stream = 0, bool = false)

namespace cub::detail {

namespace algorithms = warploom::algorithms;
using algorithms::ValueOf;

// The type of an output's items, or of the input's where the output has none.
template <class Out, class In> using OutputOf = std::conditional_t<std::is_void_v<ValueOf<Out>>, ValueOf<In>, ValueOf<Out>>;

// A class, unlike a host function, may ask what a device function returns.
template <class Function, class... Arguments> struct ResultOf {
  using type = std::decay_t<decltype(std::declval<Function &>()(std::declval<Arguments &>()...))>;
};

// A call accumulates in the type that its operator returns.
template <class Op, class Initial, class In> using AccumulatorOf = typename ResultOf<Op, Initial, ValueOf<In>>::type;

template <class Body> __global__ void forEachIndex(unsigned n, Body body) {
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n) body(i);
}

template <class Body> cudaError_t launchForEach(size_t n, Body body, cudaStream_t stream) {
  if (n > algorithms::kMostItems) return cudaErrorInvalidValue;
  if (n > 0) forEachIndex<<<algorithms::divideUp(n, 256), 256, 0, stream>>>(unsigned(n), body);
  return cudaPeekAtLastError();
}

// For a call that needs no scratch memory, but is asked for its size like any other.
template <class Body> cudaError_t launchForEach(void *scratch, size_t &bytes, size_t n, Body body, cudaStream_t stream) {
  if (cudaError_t status; !algorithms::Scratch(scratch, bytes).isReady(n, status)) return status;
  return launchForEach(n, body, stream);
}

template <class In, class Out> struct CopyItem {
  In in;
  Out out;
  WARPLOOM_DEVICE void operator()(unsigned i) { out[i] = static_cast<ValueOf<In>>(in[i]); }
};

template <class In, class Out> cudaError_t copyItems(In in, Out out, size_t n, cudaStream_t stream) {
  if constexpr (std::is_pointer_v<In> && std::is_same_v<Out, ValueOf<In> *>)
    return cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice, stream);
  else return launchForEach(n, CopyItem<In, Out>{in, out}, stream);
}

// Runs `call(scratch, bytes, copy)` on a copy of the input, since blocks would overwrite what others have yet to read.
template <class In, class Call> cudaError_t withCopyOf(void *memory, size_t &bytes, In in, size_t n, cudaStream_t stream, Call call) {
  algorithms::Scratch scratch(memory, bytes);
  ValueOf<In> *copy = scratch.take<ValueOf<In>>(n);
  size_t restBytes = 0;
  if (cudaError_t status = call(nullptr, restBytes, copy)) return status;
  void *rest = scratch.take<char>(restBytes);
  if (cudaError_t status; !scratch.isReady(n, status)) return status;
  if (cudaError_t status = copyItems(in, copy, n, stream)) return status;
  return call(rest, restBytes, copy);
}

// Programs often pass one array as both input and output, which NVIDIA's single passes tolerate. Iterators of one kind
// do not say which memory they share, so their input is always copied.
template <class In, class Out, class Call>
cudaError_t withInputApart(void *scratch, size_t &bytes, In in, Out out, size_t n, cudaStream_t stream, Call call) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    if ((const void *)in == (const void *)out) return withCopyOf(scratch, bytes, in, n, stream, call);
    return call(scratch, bytes, const_cast<ValueOf<In> *>(in));
  } else if constexpr (std::is_convertible_v<Out, In>) return withCopyOf(scratch, bytes, in, n, stream, call);
  else return call(scratch, bytes, in);
}

} // namespace cub::detail
