// The algorithms that keep some elements: copy_if, remove, partition and unique.
#pragma once

#include "reducing.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class On, class In, class Out, class Keep> Out copyWhere(On on, In first, Index n, Out out, Keep keep) {
  const Input<On, In, Out> input(on, first, n, out);
  const auto place = [from = input.items, to = detail::indexed(out)](Index i, bool isKept, Index rank) mutable {
    if (isKept) to[rank] = from[i];
  };
  return detail::after(out, detail::select(on, n, keep, place));
}

template <class On, class In, class Stencil, class Out, class Predicate> Out copy_if(On on, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  return detail::copyWhere(on, first, detail::lengthOf(first, last), out, detail::atIndex(predicate, stencil));
}
template <class On, class In, class Out, class Predicate> Out copy_if(On on, In first, In last, Out out, Predicate predicate) {
  return detail::copy_if(on, first, last, first, out, predicate);
}

template <class On, class In, class Stencil, class Out, class Predicate>
Out remove_copy_if(On on, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  return detail::copy_if(on, first, last, stencil, out, thrust::not_fn(predicate));
}
template <class On, class In, class Out, class Predicate> Out remove_copy_if(On on, In first, In last, Out out, Predicate predicate) {
  return detail::remove_copy_if(on, first, last, first, out, predicate);
}
template <class On, class In, class Out, class T> Out remove_copy(On on, In first, In last, Out out, T value) {
  return detail::remove_copy_if(on, first, last, out, EqualTo<T>{value});
}

template <class On, class It, class Stencil, class Predicate> It remove_if(On on, It first, It last, Stencil stencil, Predicate predicate) {
  return detail::withOriginal(on, first, last, [&](auto begin, auto end) { return detail::remove_copy_if(on, begin, end, stencil, first, predicate); });
}
template <class On, class It, class Predicate> It remove_if(On on, It first, It last, Predicate predicate) {
  return detail::remove_if(on, first, last, first, predicate);
}
template <class On, class It, class T> It remove(On on, It first, It last, T value) { return detail::remove_if(on, first, last, EqualTo<T>{value}); }

template <class On, class In, class Stencil, class Kept, class Rejected, class Predicate>
pair<Kept, Rejected> partition_copy(On on, In first, In last, Stencil stencil, Kept kept, Rejected rejected, Predicate predicate) {
  const Index n = detail::lengthOf(first, last);
  const auto place = [from = detail::indexed(first), yes = detail::indexed(kept), no = detail::indexed(rejected)](Index i, bool isKept, Index rank) mutable {
    if (isKept) yes[rank] = from[i];
    else no[rank] = from[i];
  };
  const Index count = detail::select(on, n, detail::atIndex(predicate, stencil), place);
  return {detail::after(kept, count), detail::after(rejected, n - count)};
}
template <class On, class In, class Kept, class Rejected, class Predicate>
pair<Kept, Rejected> partition_copy(On on, In first, In last, Kept kept, Rejected rejected, Predicate predicate) {
  return detail::partition_copy(on, first, last, first, kept, rejected, predicate);
}
template <class... Arguments> auto stable_partition_copy(Arguments... arguments) -> decltype(detail::partition_copy(arguments...)) {
  return detail::partition_copy(arguments...);
}

// Leaves the rejected elements in reverse order, as NVIDIA's partition does on the device.
template <class On, class It, class T, class Stencil, class Predicate>
It partitionFrom(On on, const Snapshot<On, T>& original, It first, It last, Stencil stencil, Predicate predicate) {
  return detail::partition_copy(on, original.items, original.items + original.n, stencil, first, thrust::make_reverse_iterator(last), predicate).first;
}

template <class On, class It, class Stencil, class Predicate> It partition(On on, It first, It last, Stencil stencil, Predicate predicate) {
  if constexpr (kIsSerial<On>) {
    for (It next = first; next != last; ++next, (void)++stencil)
      if (predicate(thrust::raw_reference_cast(*stencil))) first = detail::swap_ranges(on, next, detail::after(next, 1), first);
    return first;
  } else {
    return detail::partitionFrom(on, Snapshot<On, ValueOf<It>>(on, first, detail::lengthOf(first, last)), first, last, stencil, predicate);
  }
}
template <class On, class It, class Predicate> It partition(On on, It first, It last, Predicate predicate) {
  return detail::partition(on, first, last, first, predicate);
}

template <class On, class It, class Stencil, class Predicate> It stable_partition(On on, It first, It last, Stencil stencil, Predicate predicate) {
  const Index n = detail::lengthOf(first, last);
  const Snapshot<On, ValueOf<Stencil>> marks(on, stencil, n);
  const It middle = detail::partitionFrom(on, Snapshot<On, ValueOf<It>>(on, first, n), first, last, marks.items, predicate);
  detail::reverse(on, middle, last);
  return middle;
}
template <class On, class It, class Predicate> It stable_partition(On on, It first, It last, Predicate predicate) {
  const Snapshot<On, ValueOf<It>> original(on, first, detail::lengthOf(first, last));
  const It middle = detail::partitionFrom(on, original, first, last, original.items, predicate);
  detail::reverse(on, middle, last);
  return middle;
}

// Says whether the key at an index starts a run of equal keys. `keys` is what `indexed` gives.
template <class Key, class Keys, class Equal> auto startsOfRuns(Keys keys, Equal equal) {
  return [=](Index i) mutable -> bool {
    if (i == 0) return true;
    Key previous = keys[i - 1], key = keys[i];
    return !equal(previous, key);
  };
}

template <class On, class In, class Out, class Equal = equal_to<ValueOf<In>>> Out unique_copy(On on, In first, In last, Out out, Equal equal = {}) {
  return detail::copyWhere(on, first, detail::lengthOf(first, last), out, detail::startsOfRuns<ValueOf<In>>(detail::indexed(first), equal));
}
template <class On, class It, class Equal = equal_to<ValueOf<It>>> It unique(On on, It first, It last, Equal equal = {}) {
  return detail::withOriginal(on, first, last, [&](auto begin, auto end) { return detail::unique_copy(on, begin, end, first, equal); });
}
template <class On, class In, class Equal = equal_to<ValueOf<In>>> DifferenceOf<In> unique_count(On on, In first, In last, Equal equal = {}) {
  return detail::countWhere(on, detail::lengthOf(first, last), detail::startsOfRuns<ValueOf<In>>(detail::indexed(first), equal));
}

template <class On, class Keys, class Values, class KeysOut, class ValuesOut, class Equal = equal_to<ValueOf<Keys>>>
pair<KeysOut, ValuesOut> unique_by_key_copy(On on, Keys first, Keys last, Values values, KeysOut keysOut, ValuesOut valuesOut, Equal equal = {}) {
  const Index n = detail::lengthOf(first, last);
  const Input<On, Keys, KeysOut> keyInput(on, first, n, keysOut);
  const Input<On, Values, ValuesOut> valueInput(on, values, n, valuesOut);
  const auto place = [keys = keyInput.items, items = valueInput.items, toKeys = detail::indexed(keysOut),
                      toItems = detail::indexed(valuesOut)](Index i, bool isKept, Index rank) mutable {
    if (isKept) toKeys[rank] = keys[i], toItems[rank] = items[i];
  };
  const Index count = detail::select(on, n, detail::startsOfRuns<ValueOf<Keys>>(keyInput.items, equal), place);
  return {detail::after(keysOut, count), detail::after(valuesOut, count)};
}
template <class On, class Keys, class Values, class Equal = equal_to<ValueOf<Keys>>>
pair<Keys, Values> unique_by_key(On on, Keys first, Keys last, Values values, Equal equal = {}) {
  return detail::withOriginal(on, first, last, [&](auto begin, auto end) {
    return detail::withOriginal(on, values, detail::after(values, detail::lengthOf(first, last)), [&](auto items, auto) {
      return detail::unique_by_key_copy(on, begin, end, items, first, values, equal);
    });
  });
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(copy_if) WARPLOOM_ALGORITHM(remove) WARPLOOM_ALGORITHM(remove_if) WARPLOOM_ALGORITHM(remove_copy) WARPLOOM_ALGORITHM(remove_copy_if)
WARPLOOM_ALGORITHM(partition) WARPLOOM_ALGORITHM(partition_copy) WARPLOOM_ALGORITHM(stable_partition) WARPLOOM_ALGORITHM(stable_partition_copy)
WARPLOOM_ALGORITHM(unique) WARPLOOM_ALGORITHM(unique_copy) WARPLOOM_ALGORITHM(unique_count)
WARPLOOM_ALGORITHM(unique_by_key) WARPLOOM_ALGORITHM(unique_by_key_copy)

}  // namespace thrust
