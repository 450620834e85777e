// The few steps that every algorithm is made of, each serial and parallel. They take functions of an index.
#pragma once

#include <warploom/algorithms/merge_sort.cuh>
#ifdef __CUDA__
#include <warploom/algorithms/radix_sort.cuh>
#include <warploom/algorithms/reduce.cuh>
#include <warploom/algorithms/scan.cuh>
#endif

#include <cstdlib>
#include <exception>

#include "functional.h"
#include "iterators.h"
#include "pointers.h"
#include "policies.h"

// Device code runs serially. Its pass must still see the launches, or their kernels would not be compiled.
#if defined(__CUDA_ARCH__)
#define WARPLOOM_LAUNCH_OR(launch, ...) (void)[&]() __host__ { launch; }; return __VA_ARGS__
#elif defined(__CUDA__)
#define WARPLOOM_LAUNCH_OR(launch, ...) return launch
#else
#define WARPLOOM_LAUNCH_OR(launch, ...) static_assert(sizeof(Step) == 0, "this Thrust call runs a kernel, so it must be in a .cu file")
#endif

namespace thrust::detail {

namespace algorithms = ::warploom::algorithms;

// No allocation has 2^32 bytes, and 64-bit indices are slow on WebGPU.
using Index = unsigned;

#ifdef __CUDA__
constexpr unsigned kThreads = 256;

template <class Step> __global__ void __launch_bounds__(kThreads) visitIndices(Index n, Step step) {
  if (const Index i = blockIdx.x * kThreads + threadIdx.x; i < n) step(i);
}

template <class Launch> void checkLaunches(Launch launch) {
  cudaGetLastError();
  launch();
  check(cudaGetLastError(), "Thrust could not launch a kernel");
}
#endif

}  // namespace thrust::detail

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust::detail {

template <class On> constexpr bool kIsSerial = std::is_same_v<On, Serial>;

template <class Count> Index checkedLength(Count count) {
  if (count <= 0) return 0;
#ifndef __CUDA_ARCH__
  if (size_t(count) > algorithms::kMostItems) fail(cudaErrorInvalidValue, "a Thrust range holds at most 4,294,901,760 elements here; split it");
#endif
  return Index(count);
}
template <class It> Index lengthOf(It first, It last) { return detail::checkedLength(std::distance(first, last)); }

template <class It> It after(It first, Index n) {
  if constexpr (kIsRandomAccess<It>) return first + n;
  else for (; n > 0; --n) ++first;
  return first;
}

template <class It> struct Indexed {
  It first;
  using Element = Raw<ReferenceOf<It>>;
  typename Element::type operator[](Index i) const { return Element::of(*(first + i)); }
};

// Lets serial code index a list or a stream, which is quick for as long as it asks in order.
template <class It> struct Cursor {
  It first, current = first;
  Index position = 0;
  decltype(auto) operator[](Index i) {
    if constexpr (std::is_base_of_v<bidirectional_traversal_tag, TraversalOf<It>>) for (; position > i; --position) --current;
    else if constexpr (std::is_base_of_v<forward_traversal_tag, TraversalOf<It>>) if (position > i) current = first, position = 0;
    for (; position < i; ++position) ++current;
    return *current;
  }
};

// Something with `[]` that gives raw references. It is a pointer wherever the elements are contiguous.
template <class It> auto indexed(It first) {
  if constexpr (kIsRandomAccess<It>) return Indexed<It>{first};
  else return Cursor<It>{first};
}
template <class T> T* indexed(T* first) { return first; }
template <class T> T* indexed(device_ptr<T> first) { return first.get(); }
template <class T> T* indexed(universal_ptr<T> first) { return first.get(); }
template <class Pointer> auto indexed(normal_iterator<Pointer> first) { return thrust::raw_pointer_cast(first.base()); }
#ifdef _LIBCPP_VERSION
template <class T> T* indexed(std::__wrap_iter<T*> first) { return first.base(); }
#endif

template <class It> using IndexedOf = decltype(detail::indexed(std::declval<It>()));
template <class It, class T> constexpr bool kIsArrayOf = kIsAmong<IndexedOf<It>, T*, const T*>;

// Uninitialised memory for the length of a call.
template <class On, class T> struct Temporary {
  T* items = nullptr;
  On on;

  Temporary(On on, size_t n) : on(on) {
    if (n == 0) return;
#ifdef __CUDA_ARCH__
    items = static_cast<T*>(malloc(n * sizeof(T)));
    if (!items) __trap();
#else
    if constexpr (kIsSerial<On>) items = static_cast<T*>(::operator new(n * sizeof(T), std::align_val_t(alignof(T))));
    else check(cudaMallocAsync((void**)&items, n * sizeof(T), on.stream), "Thrust could not allocate memory");
#endif
  }
  Temporary(const Temporary&) = delete;
  ~Temporary() {
    if (!items) return;
#ifdef __CUDA_ARCH__
    free(items);
#else
    if constexpr (kIsSerial<On>) ::operator delete(items, std::align_val_t(alignof(T)));
    else cudaFreeAsync(items, on.stream);
#endif
  }
};

// Ends a public call: the host waits for the device, and learns of a fault.
template <class On> struct WaitAtEnd {
  On on;
  ~WaitAtEnd() noexcept(false) {
#ifndef __CUDA_ARCH__
    if constexpr (!kIsSerial<On>)
      if (on.waits && std::uncaught_exceptions() == 0) check(cudaStreamSynchronize(on.stream), "a kernel failed before a Thrust call ended");
#endif
  }
};

template <class Step> void forEach(Serial, Index n, Step step) {
  for (Index i = 0; i < n; ++i) step(i);
}

// Combines `load(0)` to `load(n - 1)` in order. There must be an item.
template <class T, class Step, class Op> T combine(Serial, Index n, Step load, Op op) {
  T total = load(0);
  for (Index i = 1; i < n; ++i) total = op(total, load(i));
  return total;
}

// Calls `store(i, before, through)` with the totals without and with each item. `before` is undefined for item 0.
template <class T, class Step, class Store, class Op> void scan(Serial, Index n, Step load, Store store, Op op) {
  if (n == 0) return;
  T before = load(0);
  store(0, before, before);
  for (Index i = 1; i < n; ++i) {
    T through = op(before, load(i));
    store(i, before, through);
    before = through;
  }
}

// Calls `place(i, isKept, rank)` with each item's rank among those that `keep` judges alike. Gives the number kept.
template <class Step, class Place> Index select(Serial, Index n, Step keep, Place place) {
  Index kept = 0;
  for (Index i = 0; i < n; ++i) {
    const bool isKept = keep(i);
    place(i, isKept, isKept ? kept++ : i - kept);
  }
  return kept;
}

}  // namespace thrust::detail
WARPLOOM_END_BOTH_SIDES

#ifdef __CUDA__
namespace thrust::detail::launching {

template <class Step> void forEach(Parallel on, Index n, Step step) {
  if (n > 0) checkLaunches([&] { visitIndices<<<algorithms::divideUp(n, kThreads), kThreads, 0, on.stream>>>(n, step); });
}

template <class T> using Cells = Temporary<Parallel, algorithms::Cell<T>>;

template <class T, class Load, class Op> T combine(Parallel on, Index n, Load load, Op op) {
  const Cells<T> cells(on, 1 + algorithms::totalsOf<T>(n));
  checkLaunches([&] { algorithms::launchReduce(cells.items + 1, load, algorithms::Totals<T>{cells.items}, n, op, on.stream); });
  return detail::readFromDevice(reinterpret_cast<const T*>(cells.items));
}

template <class T, class Load, class Store, class Op> void scan(Parallel on, Index n, Load load, Store store, Op op) {
  if (n == 0) return;
  const Cells<T> cells(on, algorithms::totalsOf<T>(n));
  checkLaunches([&] { algorithms::launchScan(cells.items, load, store, n, op, on.stream); });
}

// Judges every item once, before any is placed. All selections share the kernels of the scan, and so compile quickly.
template <class Keep, class Place> Index select(Parallel on, Index n, Keep keep, Place place) {
  if (n == 0) return 0;
  const Cells<Index> cells(on, n);
  const algorithms::Totals<Index> kept{cells.items};
  launching::forEach(on, n, [=] __device__(Index i) mutable { kept(i, keep(i) ? 1 : 0); });
  launching::scan<Index>(on, n, kept, kept, plus<Index>());
  launching::forEach(on, n, [=] __device__(Index i) mutable {
    const Index before = i > 0 ? kept(i - 1) : 0;
    const bool isKept = kept(i) != before;
    place(i, isKept, isKept ? before : i - before);
  });
  return detail::readFromDevice(reinterpret_cast<const Index*>(cells.items + (n - 1)));
}

template <class Compute> Index computeIndex(Parallel on, Compute compute) {
  const Temporary<Parallel, Index> result(on, 1);
  launching::forEach(on, 1, [=, to = result.items] __device__(Index) mutable { *to = compute(); });
  return detail::readFromDevice(result.items);
}

}  // namespace thrust::detail::launching
#endif

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust::detail {

template <class Step> void forEach(Parallel on, Index n, Step step) {
  WARPLOOM_LAUNCH_OR(launching::forEach(on, n, step), detail::forEach(Serial(), n, step));
}
template <class T, class Step, class Op> T combine(Parallel on, Index n, Step load, Op op) {
  WARPLOOM_LAUNCH_OR(launching::combine<T>(on, n, load, op), detail::combine<T>(Serial(), n, load, op));
}
template <class T, class Step, class Store, class Op> void scan(Parallel on, Index n, Step load, Store store, Op op) {
  WARPLOOM_LAUNCH_OR(launching::scan<T>(on, n, load, store, op), detail::scan<T>(Serial(), n, load, store, op));
}
template <class Step, class Place> Index select(Parallel on, Index n, Step keep, Place place) {
  WARPLOOM_LAUNCH_OR(launching::select(on, n, keep, place), detail::select(Serial(), n, keep, place));
}

// What `compute` gives, when it is run once where the elements are.
template <class Step> Index computeIndex(Serial, Step compute) { return compute(); }
template <class Step> Index computeIndex(Parallel on, Step compute) { WARPLOOM_LAUNCH_OR(launching::computeIndex(on, compute), compute()); }

}  // namespace thrust::detail
WARPLOOM_END_BOTH_SIDES

// These give `detail::name(executor, …)` its public forms: the one with a policy, and also the one without.
#define WARPLOOM_WITH_POLICY(name) \
  template <class Policy, class... Arguments, detail::If<detail::kIsPolicy<Policy>> = 0> \
  auto name(const Policy& policy, Arguments... arguments) -> decltype(detail::name(policy.executor(), detail::Kept<Arguments>(arguments)...)) { \
    const detail::WaitAtEnd<decltype(policy.executor())> call{policy.executor()}; \
    return detail::name(call.on, detail::Kept<Arguments>(arguments)...); \
  }
#define WARPLOOM_ALGORITHM(name) \
  WARPLOOM_WITH_POLICY(name) \
  template <class First, class... Rest, class Choice = detail::ChoiceFor<First, Rest...>> \
  auto name(First first, Rest... rest) -> decltype(detail::name(typename Choice::Executor(), first, detail::Kept<Rest>(rest)...)) { \
    static_assert(!Choice::kIsMixed, "thrust::" #name " was given both host and device iterators; wrap raw device pointers in " \
                                     "thrust::device_ptr, or pass thrust::device first"); \
    const detail::WaitAtEnd<typename Choice::Executor> call{}; \
    return detail::name(call.on, first, detail::Kept<Rest>(rest)...); \
  }
