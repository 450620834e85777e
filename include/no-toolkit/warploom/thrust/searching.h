// Binary searches of sorted ranges, and the merges and set operations that place each element by one.
#pragma once

#include "selecting.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class It, class Less> struct Sorted {
  IndexedOf<It> items;
  Index n;
  Less less;

  Sorted(It first, It last, Less less) : items(detail::indexed(first)), n(detail::lengthOf(first, last)), less(less) {}

  template <class Precedes> Index firstThatDoesNot(Precedes precedes) {
    Index low = 0;
    for (Index high = n; low < high;) {
      const Index middle = low + (high - low) / 2;
      if (precedes(middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  ValueOf<It> operator[](Index i) { return items[i]; }
  template <class T> Index lowerBound(const T& value) { return firstThatDoesNot([&](Index i) -> bool { return less((*this)[i], value); }); }
  template <class T> Index upperBound(const T& value) { return firstThatDoesNot([&](Index i) { return !less(value, (*this)[i]); }); }
  template <class T> bool has(const T& value) {
    const Index found = lowerBound(value);
    return found < n && !less(value, (*this)[found]);
  }
};

#define WARPLOOM_SEARCH(name, member, Result, result) \
  template <class On, class It, class T, class Less = less<>> Result name(On on, It first, It last, T value, Less less = {}) { \
    const Index found = detail::computeIndex(on, [=, range = Sorted(first, last, less)]() mutable -> Index { return range.member(value); }); \
    return result; \
  } \
  template <class On, class It, class Values, class Out, class Less = less<>> \
  Out name(On on, It first, It last, Values firstValue, Values lastValue, Out out, Less less = {}) { \
    return detail::produce(on, detail::lengthOf(firstValue, lastValue), out, \
                           [range = Sorted(first, last, less), valueAt = detail::valuesOf(firstValue)](Index i) mutable { \
                             return static_cast<std::conditional_t<std::is_same_v<Result, bool>, bool, DifferenceOf<It>>>(range.member(valueAt(i))); \
                           }); \
  }
WARPLOOM_SEARCH(lower_bound, lowerBound, It, detail::after(first, found))
WARPLOOM_SEARCH(upper_bound, upperBound, It, detail::after(first, found))
WARPLOOM_SEARCH(binary_search, has, bool, found != 0)
#undef WARPLOOM_SEARCH

template <class On, class It, class T, class Less = less<>> pair<It, It> equal_range(On on, It first, It last, T value, Less less = {}) {
  return {detail::lower_bound(on, first, last, value, less), detail::upper_bound(on, first, last, value, less)};
}

// Calls `place(rank, isOfA, i)` for each element of the merge, in order if serial. Of equal elements, A's come first.
template <class On, class A, class B, class Less, class Place> Index mergeWith(On on, Sorted<A, Less> as, Sorted<B, Less> bs, Place place) {
  const Index n = detail::checkedLength(size_t(as.n) + bs.n);
  if constexpr (kIsSerial<On>) {
    for (Index a = 0, b = 0; a + b < n;) {
      const Index rank = a + b;
      if (a == as.n || (b < bs.n && as.less(bs[b], as[a]))) place(rank, false, b++);
      else place(rank, true, a++);
    }
  } else {
    detail::forEach(on, n, [=](Index i) mutable {
      if (i < as.n) place(i + bs.lowerBound(as[i]), true, i);
      else place(i - as.n + as.upperBound(bs[i - as.n]), false, i - as.n);
    });
  }
  return n;
}

template <class A, class B, class Out> auto placing(A a, B b, Out out) {
  return [as = detail::indexed(a), bs = detail::indexed(b), to = detail::indexed(out)](Index rank, bool isOfA, Index i) mutable {
    if (isOfA) to[rank] = as[i];
    else to[rank] = bs[i];
  };
}

template <class On, class A, class B, class Out, class Less = less<ValueOf<A>>> Out merge(On on, A a, A aEnd, B b, B bEnd, Out out, Less less = {}) {
  return detail::after(out, detail::mergeWith(on, Sorted(a, aEnd, less), Sorted(b, bEnd, less), detail::placing(a, b, out)));
}

template <class On, class A, class B, class AValues, class BValues, class KeysOut, class ValuesOut, class Less = less<ValueOf<A>>>
pair<KeysOut, ValuesOut> merge_by_key(On on, A a, A aEnd, B b, B bEnd, AValues aValues, BValues bValues, KeysOut keysOut, ValuesOut valuesOut, Less less = {}) {
  const auto place = [key = detail::placing(a, b, keysOut), value = detail::placing(aValues, bValues, valuesOut)](Index rank, bool isOfA, Index i) mutable {
    key(rank, isOfA, i), value(rank, isOfA, i);
  };
  const Index n = detail::mergeWith(on, Sorted(a, aEnd, less), Sorted(b, bEnd, less), place);
  return {detail::after(keysOut, n), detail::after(valuesOut, n)};
}

// Copies the elements of A that have a partner in B, or those that have none. The k-th of equal elements pairs with the k-th.
template <class On, class A, class B, class Out, class Less> Out copyPaired(On on, bool wantsPaired, A a, A aEnd, B b, B bEnd, Out out, Less less) {
  const auto keep = [=, as = Sorted(a, aEnd, less), bs = Sorted(b, bEnd, less)](Index i) mutable {
    const ValueOf<A> value = as[i];
    const Index earlierEquals = i - as.lowerBound(value), firstEqual = bs.lowerBound(value);
    return (earlierEquals < bs.n - firstEqual && !as.less(value, bs[firstEqual + earlierEquals])) == wantsPaired;
  };
  return detail::copyWhere(on, a, detail::lengthOf(a, aEnd), out, keep);
}

// The elements of A that have no partner in B.
template <class On, class T> struct Unpaired : Snapshot<On, T> {
  T* end;
  template <class A, class B, class Less>
  Unpaired(On on, A a, A aEnd, B b, B bEnd, Less less)
      : Snapshot<On, T>(on, a, detail::lengthOf(a, aEnd)), end(detail::copyPaired(on, false, a, aEnd, b, bEnd, this->items, less)) {}
};

#define WARPLOOM_SET_OPERATION(name) \
  template <class On, class A, class B, class Out, class Less = less<ValueOf<A>>> Out name(On on, A a, A aEnd, B b, B bEnd, Out out, Less less = {})
WARPLOOM_SET_OPERATION(set_intersection) { return detail::copyPaired(on, true, a, aEnd, b, bEnd, out, less); }
WARPLOOM_SET_OPERATION(set_difference) { return detail::copyPaired(on, false, a, aEnd, b, bEnd, out, less); }
WARPLOOM_SET_OPERATION(set_union) {
  const Unpaired<On, ValueOf<B>> onlyB(on, b, bEnd, a, aEnd, less);
  return detail::merge(on, a, aEnd, onlyB.items, onlyB.end, out, less);
}
WARPLOOM_SET_OPERATION(set_symmetric_difference) {
  const Unpaired<On, ValueOf<A>> onlyA(on, a, aEnd, b, bEnd, less);
  const Unpaired<On, ValueOf<B>> onlyB(on, b, bEnd, a, aEnd, less);
  return detail::merge(on, onlyA.items, onlyA.end, onlyB.items, onlyB.end, out, less);
}
#undef WARPLOOM_SET_OPERATION

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(lower_bound) WARPLOOM_ALGORITHM(upper_bound) WARPLOOM_ALGORITHM(binary_search) WARPLOOM_ALGORITHM(equal_range)
WARPLOOM_ALGORITHM(merge) WARPLOOM_ALGORITHM(merge_by_key)
WARPLOOM_ALGORITHM(set_intersection) WARPLOOM_ALGORITHM(set_difference) WARPLOOM_ALGORITHM(set_union) WARPLOOM_ALGORITHM(set_symmetric_difference)

}  // namespace thrust
