// The few steps that every algorithm is made of, each serial and parallel. They take functions of an index.
#pragma once

#include "functional.h"
#include "iterators.h"
#include "temporary.h"
#ifdef __CUDA__
#include "launching.h"
#endif

// Device code runs serially. Its pass must still see the launches, or their kernels would not be compiled.
#if defined(__CUDA_ARCH__)
#define WARPLOOM_LAUNCH_OR(launch, ...) (void)[&]() __host__ { launch; }; return __VA_ARGS__
#elif defined(__CUDA__)
#define WARPLOOM_LAUNCH_OR(launch, ...) return launch
#else
#define WARPLOOM_LAUNCH_OR(launch, ...) static_assert(sizeof(Step) == 0, "this Thrust call runs a kernel, so it must be in a .cu file")
#endif

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust::detail {

template <class Count> Index checkedLength(Count count) {
  if (count <= 0) return 0;
#ifndef __CUDA_ARCH__
  if (size_t(count) > algorithms::kMostItems) fail(cudaErrorInvalidValue, "a Thrust range holds at most 4,294,901,760 elements here; split it");
#endif
  return Index(count);
}
template <class It> Index lengthOf(It first, It last) {
  if constexpr (kIsRandomAccess<It>) return detail::checkedLength(last - first);
  else return detail::checkedLength(std::distance(first, last));
}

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
template <class T> T* indexed(device_ptr<T> first) { return first.address; }
template <class T> T* indexed(universal_ptr<T> first) { return first.address; }
template <class Pointer, class T> T* indexed(normal_iterator<Pointer, T> first) { return first.address; }
#ifdef _LIBCPP_VERSION
template <class T> T* indexed(std::__wrap_iter<T*> first) { return first.base(); }
#endif

template <class It> using IndexedOf = decltype(detail::indexed(std::declval<It>()));
template <class It, class T> constexpr bool kIsArrayOf = kIsAmong<IndexedOf<It>, T*, const T*>;

// A public call ends when the device has finished, and so learns of a fault.
inline void wait(Serial) {}
inline void wait(Parallel on) {
#ifndef __CUDA_ARCH__
  if (on.waits) check(cudaStreamSynchronize(on.stream), "a kernel failed before a Thrust call ended");
#endif
}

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

#define WARPLOOM_CALL_AND_WAIT(...) \
  if constexpr (std::is_void_v<decltype(__VA_ARGS__)>) __VA_ARGS__, detail::wait(on); \
  else { \
    auto result = __VA_ARGS__; \
    return detail::wait(on), result; \
  }

// These give `detail::name(executor, …)` its public forms: the one with a policy, and also the one without. Each is the
// one function that is left of a call, since all that it uses is inlined.
#define WARPLOOM_WITH_POLICY(name) \
  template <class Policy, class... Arguments, class On = decltype(std::declval<const Policy&>().executor()), \
            class Result = decltype(detail::name(On(), std::declval<detail::Kept<Arguments>>()...))> \
  __host__ __device__ Result name(const Policy& policy, Arguments... arguments) { \
    const On on = policy.executor(); \
    WARPLOOM_CALL_AND_WAIT(detail::name(on, detail::Kept<Arguments>(arguments)...)) \
  }
#define WARPLOOM_ALGORITHM(name) \
  WARPLOOM_WITH_POLICY(name) \
  template <class First, class... Rest, class Choice = detail::ChoiceFor<First, Rest...>, \
            class Result = decltype(detail::name(typename Choice::Executor(), std::declval<First>(), std::declval<detail::Kept<Rest>>()...))> \
  __host__ __device__ Result name(First first, Rest... rest) { \
    static_assert(!Choice::kIsMixed, "thrust::" #name " was given both host and device iterators; wrap raw device pointers in " \
                                     "thrust::device_ptr, or pass thrust::device first"); \
    const typename Choice::Executor on; \
    WARPLOOM_CALL_AND_WAIT(detail::name(on, first, detail::Kept<Rest>(rest)...)) \
  }
