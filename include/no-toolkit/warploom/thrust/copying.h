// Copies within a system and between the two, and the temporary copies that other algorithms read from.
#pragma once

#include "execute.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class In, class Out> Out copy(Serial, In first, In last, Out out) {
  for (; first != last; ++first, (void)++out) thrust::raw_reference_cast(*out) = thrust::raw_reference_cast(*first);
  return out;
}

template <class In, class Out> Out copy(Parallel on, In first, In last, Out out) {
  using T = ValueOf<In>;
  const Index n = detail::lengthOf(first, last);
  if constexpr (kIsArrayOf<In, T> && kIsArrayOf<Out, T>) {
#ifdef __CUDA_ARCH__
    detail::copy(Serial(), first, last, out);
#else
    if (n > 0)
      check(cudaMemcpyAsync(detail::indexed(out), detail::indexed(first), n * sizeof(T), cudaMemcpyDefault, on.stream), "Thrust could not copy memory");
#endif
  } else {
    detail::forEach(on, n, [from = detail::indexed(first), to = detail::indexed(out)](Index i) mutable { to[i] = from[i]; });
  }
  return detail::after(out, n);
}

template <class On, class In, class Count, class Out> Out copy_n(On on, In first, Count count, Out out) {
  const Index n = detail::checkedLength(count);
  if constexpr (kIsRandomAccess<In>) return detail::copy(on, first, first + n, out);
  else detail::forEach(on, n, [from = detail::indexed(first), to = detail::indexed(out)](Index i) mutable { to[i] = from[i]; });
  return detail::after(out, n);
}

// A copy of a range, as an array.
template <class On, class T> struct Snapshot : Temporary<On, T> {
  Index n;

  template <class It> Snapshot(On on, It first, Index n) : Temporary<On, T>(on, n), n(n) {
    if constexpr (kIsSerial<On>) for (Index i = 0; i < n; ++i, (void)++first) ::new ((void*)(this->items + i)) T(static_cast<ValueOf<It>>(*first));
    else detail::copy_n(on, first, n, this->items);
  }
  ~Snapshot() {
    if constexpr (kIsSerial<On>) for (Index i = 0; i < n; ++i) this->items[i].~T();
  }
};

// An input that is copied first if the output may be the same memory. Programs compact arrays in place, and NVIDIA's
// single-pass kernels let them.
template <class On, class It, class Out> class Input {
  using T = ValueOf<It>;
  static constexpr bool kAreArrays = kIsArrayOf<It, T> && kIsArrayOf<Out, T>;
  // Two zip iterators, for one, do not say which memory they share.
  static constexpr bool kAreAlike = !kIsArrayOf<It, T> && !kIsArrayOf<Out, T> && std::is_same_v<T, ValueOf<Out>>;
  static constexpr bool kMayCopy = !kIsSerial<On> && (kAreArrays || kAreAlike);
  struct NoCopy {
    NoCopy(On, It, Index) {}
  };
  std::conditional_t<kMayCopy, Snapshot<On, T>, NoCopy> copy;

  static bool needsCopy(It first, Out out) {
#ifndef __CUDA_ARCH__
    if constexpr (kAreArrays) return detail::indexed(first) == detail::indexed(out);
#endif
    return kAreAlike;
  }

  auto itemsOf(It first) const {
    if constexpr (!kMayCopy) return detail::indexed(first);
    else if constexpr (kAreAlike) return copy.items;
    else return copy.items ? copy.items : detail::indexed(first);
  }

public:
  std::conditional_t<kMayCopy && kAreAlike, T*, IndexedOf<It>> items;

  Input(On on, It first, Index n, Out out) : copy(on, first, needsCopy(first, out) ? n : 0), items(itemsOf(first)) {}
};

// Calls `use` with a range that holds what [first, last) holds now, for an algorithm that writes behind where it reads.
template <class On, class It, class Use> auto withOriginal(On on, It first, It last, Use use) {
  if constexpr (kIsSerial<On>) return use(first, last);
  else {
    const Snapshot<On, ValueOf<It>> original(on, first, detail::lengthOf(first, last));
    return use(original.items, original.items + original.n);
  }
}

template <class In, class Out> Out download(In first, In last, Out out) {
  using T = ValueOf<In>;
  const Index n = detail::lengthOf(first, last);
  if constexpr (!kIsArrayOf<In, T>) {
    const Snapshot<Parallel, T> computed({}, first, n);
    return detail::download(computed.items, computed.items + n, out);
  } else if constexpr (kIsArrayOf<Out, T> && std::is_trivially_destructible_v<T>) {
    copyBytes(detail::indexed(out), detail::indexed(first), n * sizeof(T));
    return detail::after(out, n);
  } else {
    const Temporary<Serial, T> staged({}, n);
    copyBytes(staged.items, detail::indexed(first), n * sizeof(T));
    return detail::copy(Serial(), staged.items, staged.items + n, out);
  }
}

template <class In, class Out> Out upload(In first, In last, Out out) {
  constexpr bool kIsToArray = std::is_pointer_v<IndexedOf<Out>>;
  using T = ValueOf<std::conditional_t<kIsToArray, Out, In>>;
  const Index n = detail::lengthOf(first, last);
  if constexpr (!kIsArrayOf<In, T>) {
    const Snapshot<Serial, T> staged({}, first, n);
    detail::upload(staged.items, staged.items + n, out);
  } else if constexpr (kIsToArray) {
    copyBytes(detail::indexed(out), detail::indexed(first), n * sizeof(T));
  } else {
    const Snapshot<Parallel, T> staged({}, first, n);
    detail::copy_n(Parallel(), staged.items, n, out), wait(Parallel());
  }
  return detail::after(out, n);
}

template <class On, class In, class Out> Out uninitialized_copy(On on, In first, In last, Out out) {
  if constexpr (!kIsSerial<On>) return detail::copy(on, first, last, out);
  else for (; first != last; ++first, (void)++out) ::new ((void*)&*out) ValueOf<Out>(*first);
  return out;
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_WITH_POLICY(copy) WARPLOOM_WITH_POLICY(copy_n) WARPLOOM_ALGORITHM(uninitialized_copy)

template <class In, class Out, class Choice = detail::Choice<detail::SystemOf<In>, detail::SystemOf<Out>>>
__host__ __device__ Out copy(In first, In last, Out out) {
  if constexpr (!Choice::kIsMixed) {
    const typename Choice::Executor on;
    WARPLOOM_CALL_AND_WAIT(detail::copy(on, first, last, out))
  } else if constexpr (std::is_same_v<detail::SystemOf<In>, host_system_tag>) return detail::upload(first, last, out);
  else return detail::download(first, last, out);
}

template <class In, class Count, class Out, class = detail::SystemOf<In>> __host__ __device__ Out copy_n(In first, Count count, Out out) {
  const detail::Index n = detail::checkedLength(detail::Kept<Count>(count));
  if constexpr (detail::kIsRandomAccess<In>) return thrust::copy(first, first + n, out);
  else {
    const detail::Snapshot<detail::Serial, detail::ValueOf<In>> read({}, first, n);
    return thrust::copy(read.items, read.items + n, out);
  }
}

}  // namespace thrust
