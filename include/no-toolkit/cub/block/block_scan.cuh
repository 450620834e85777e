// Scans within a block, of one item from each thread or of a run.
#pragma once

#include "../thread/thread_reduce.cuh"
#include "../warp/warp_scan.cuh"

namespace cub {

// Each of them is done by warp scans.
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int X, BlockScanAlgorithm kAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan : detail::Collective<detail::Block<X, Y, Z>, detail::Slots<T, (X * Y * Z + 31) / 32 + 1>> {
  using BlockScan::Collective::Collective;

  // `Items` and `Results` are a value and a reference, or two arrays. A scan starts from nothing, from an initial value,
  // or from what a callback makes of the aggregate in the first warp.
#define WARPLOOM_SCANS(Scan, Total, isInclusive, Start, Items, Results, ...) \
  template <__VA_ARGS__, class Op> WARPLOOM_DEVICE void Scan(Items, Results, Op op) { scan<isInclusive>(in, out, op, NullType()); } \
  template <__VA_ARGS__, class Op> WARPLOOM_DEVICE void Scan(Items, Results, Op op, T &aggregate) { \
    aggregate = scan<isInclusive>(in, out, op, NullType()); \
  } \
  template <__VA_ARGS__, class Op> WARPLOOM_DEVICE void Scan(Items, Results, T initial, Op op) { scan<isInclusive>(in, out, op, Initial{initial}); } \
  template <__VA_ARGS__, class Op> WARPLOOM_DEVICE void Scan(Items, Results, T initial, Op op, T &aggregate) { \
    aggregate = scan<isInclusive>(in, out, op, Initial{initial}); \
  } \
  template <__VA_ARGS__, class Op, class Callback> WARPLOOM_DEVICE void Scan(Items, Results, Op op, Callback &callback) { \
    scan<isInclusive>(in, out, op, &callback); \
  } \
  template <__VA_ARGS__> WARPLOOM_DEVICE void Total(Items, Results) { scan<isInclusive>(in, out, Sum(), Start{}); } \
  template <__VA_ARGS__> WARPLOOM_DEVICE void Total(Items, Results, T &aggregate) { aggregate = scan<isInclusive>(in, out, Sum(), Start{}); } \
  template <__VA_ARGS__, class Callback> WARPLOOM_DEVICE void Total(Items, Results, Callback &callback) { \
    scan<isInclusive>(in, out, Sum(), &callback); \
  }
  WARPLOOM_SCANS(InclusiveScan, InclusiveSum, true, NullType, T in, T &out, int = 0)
  WARPLOOM_SCANS(ExclusiveScan, ExclusiveSum, false, Initial, T in, T &out, int = 0)
  WARPLOOM_SCANS(InclusiveScan, InclusiveSum, true, NullType, T (&in)[N], T (&out)[N], int N)
  WARPLOOM_SCANS(ExclusiveScan, ExclusiveSum, false, Initial, T (&in)[N], T (&out)[N], int N)
#undef WARPLOOM_SCANS

private:
  static constexpr int kThreads = X * Y * Z, kWarps = (kThreads + 31) / 32;

  struct Initial {
    T value;
  };

  // The total of what comes earlier, if anything does.
  struct Prefix {
    T value;
    bool exists;
    template <class Op> WARPLOOM_DEVICE T then(const T &next, Op &op) const { return exists ? T(op(value, next)) : next; }
  };

  template <class Op> WARPLOOM_DEVICE Prefix startFrom(NullType, const T &, Prefix prefix, Op &) {
    // A raking scan ends with a barrier, and programs reuse its storage with none of their own.
    if (kAlgorithm != BLOCK_SCAN_WARP_SCANS) __syncthreads();
    return prefix;
  }
  template <class Op> WARPLOOM_DEVICE Prefix startFrom(Initial initial, const T &aggregate, Prefix prefix, Op &op) {
    prefix = startFrom(NullType(), aggregate, prefix, op);
    return {prefix.exists ? T(op(initial.value, prefix.value)) : initial.value, true};
  }
  template <class Callback, class Op> WARPLOOM_DEVICE Prefix startFrom(Callback *callback, T aggregate, Prefix prefix, Op &op) {
    if (this->team.thread < 32) {
      const T start = (*callback)(aggregate);
      if (this->team.thread == 0) this->storage.set(kWarps, start);
    }
    __syncthreads();
    const T start = this->storage.get(kWarps);
    return {prefix.exists ? T(op(start, prefix.value)) : start, true};
  }

  // Gives what precedes this thread's warp. `value` becomes its inclusive scan in the warp.
  template <class Op, class Start> WARPLOOM_DEVICE Prefix scanWarps(T &value, T &aggregate, Op &op, Start start) {
    const unsigned thread = this->team.thread;
    value = detail::warpOf<kThreads>(thread).inclusiveScan(value, op);
    if (thread % 32 == 31 || thread == kThreads - 1) this->storage.set(thread / 32, value);
    __syncthreads();
    aggregate = this->storage.get(0);
    Prefix prefix{aggregate, thread >= 32};
    WARPLOOM_EACH(k, kWarps - 1) {
      if (thread / 32 == k + 1) prefix.value = aggregate;
      aggregate = op(aggregate, this->storage.get(k + 1));
    }
    return startFrom(start, aggregate, prefix, op);
  }

  // Gives what precedes this thread.
  template <class Op, class Start> WARPLOOM_DEVICE Prefix scanThreads(T value, T &aggregate, Op &op, Start start) {
    const Prefix ofWarp = scanWarps(value, aggregate, op, start);
    const auto warp = detail::warpOf<kThreads>(this->team.thread);
    const T below = warp.fromBelow(1, ofWarp.then(value, op));
    return warp.thread == 0 ? ofWarp : Prefix{below, true};
  }

  // These two return the aggregate.
  template <bool kIsInclusive, class Op, class Start> WARPLOOM_DEVICE T scan(T in, T &out, Op op, Start start) {
    T aggregate = in;
    if constexpr (kIsInclusive) {
      const Prefix ofWarp = scanWarps(in, aggregate, op, start);
      out = ofWarp.then(in, op);
    } else out = scanThreads(in, aggregate, op, start).value;
    return aggregate;
  }

  template <bool kIsInclusive, int N, class Op, class Start> WARPLOOM_DEVICE T scan(T (&in)[N], T (&out)[N], Op op, Start start) {
    if constexpr (N == 1) return scan<kIsInclusive>(in[0], out[0], op, start);
    T aggregate = in[0];
    Prefix prefix = scanThreads(ThreadReduce(in, op), aggregate, op, start);
    WARPLOOM_EACH(k, N) {
      const T through = prefix.then(in[k], op);
      out[k] = kIsInclusive ? through : prefix.value;
      prefix = {through, true};
    }
    return aggregate;
  }
};

} // namespace cub
