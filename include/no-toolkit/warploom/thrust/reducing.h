// The algorithms that give one answer for a range: sums, counts, extrema and linear searches.
#pragma once

#include "transforming.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

// Loads items as `T`, with the initial value joined to the first, since host code may be unable to call the operator.
template <class T, class Load, class Op> auto startingFrom(T initial, Load load, Op op) {
  return [=](Index i) mutable -> T {
    T item = static_cast<T>(load(i));
    if (i == 0) item = op(initial, item);
    return item;
  };
}

template <class On, class Load, class T, class Op> T fold(On on, Index n, Load load, T initial, Op op) {
  if constexpr (kIsSerial<On>) {
    for (Index i = 0; i < n; ++i) initial = op(initial, load(i));
  } else if (n > 0) {
    // The device keeps numbers in the type that the operator gives, so `0` with `plus<float>` truncates only the result.
    using Result = std::decay_t<decltype(op(initial, initial))>;
    using Total = std::conditional_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<Result>, Result, T>;
    return detail::combine<Total>(on, n, detail::startingFrom(Total(initial), load, op), op);
  }
  return initial;
}

template <class On, class In, class T = ValueOf<In>, class Op = plus<T>> T reduce(On on, In first, In last, T initial = T(), Op op = {}) {
  return detail::fold(on, detail::lengthOf(first, last), detail::valuesOf(first), initial, op);
}

template <class On, class In, class Transform, class T, class Op> T transform_reduce(On on, In first, In last, Transform transform, T initial, Op op) {
  return detail::fold(on, detail::lengthOf(first, last), detail::atIndex(transform, first), initial, op);
}

template <class On, class A, class B, class T, class Add = plus<T>, class Multiply = multiplies<T>>
T inner_product(On on, A first, A last, B other, T initial, Add add = {}, Multiply multiply = {}) {
  return detail::fold(on, detail::lengthOf(first, last), detail::atIndex(multiply, first, other), initial, add);
}

template <class On, class Test> Index countWhere(On on, Index n, Test test) {
  return n == 0 ? 0 : detail::combine<Index>(on, n, [=](Index i) mutable -> Index { return test(i) ? 1 : 0; }, plus<Index>());
}
template <class On, class In, class Predicate> DifferenceOf<In> count_if(On on, In first, In last, Predicate predicate) {
  return detail::countWhere(on, detail::lengthOf(first, last), detail::atIndex(predicate, first));
}
template <class On, class In, class T> DifferenceOf<In> count(On on, In first, In last, T value) {
  return detail::count_if(on, first, last, EqualTo<T>{value});
}

// The first index that passes the test, or `n`.
template <class On, class Test> Index firstWhere(On on, Index n, Test test) {
  Index found = 0;
  if constexpr (kIsSerial<On>) while (found < n && !test(found)) ++found;
  else if (n > 0) found = detail::combine<Index>(on, n, [=](Index i) mutable { return test(i) ? i : n; }, minimum<Index>());
  return found;
}

template <class On, class In, class Predicate> In find_if(On on, In first, In last, Predicate predicate) {
  return detail::after(first, detail::firstWhere(on, detail::lengthOf(first, last), detail::atIndex(predicate, first)));
}
template <class On, class In, class Predicate> In find_if_not(On on, In first, In last, Predicate predicate) {
  return detail::find_if(on, first, last, thrust::not_fn(predicate));
}
template <class On, class In, class T> In find(On on, In first, In last, T value) { return detail::find_if(on, first, last, EqualTo<T>{value}); }

template <class On, class In, class Predicate> bool any_of(On on, In first, In last, Predicate predicate) { return detail::find_if(on, first, last, predicate) != last; }
template <class On, class In, class Predicate> bool none_of(On on, In first, In last, Predicate predicate) { return detail::find_if(on, first, last, predicate) == last; }
template <class On, class In, class Predicate> bool all_of(On on, In first, In last, Predicate predicate) { return detail::find_if_not(on, first, last, predicate) == last; }

template <class On, class In, class Predicate> In partition_point(On on, In first, In last, Predicate predicate) {
  return detail::find_if_not(on, first, last, predicate);
}
template <class On, class In, class Predicate> bool is_partitioned(On on, In first, In last, Predicate predicate) {
  return detail::none_of(on, detail::find_if_not(on, first, last, predicate), last, predicate);
}

template <class On, class A, class B, class Equal = equal_to<>> pair<A, B> mismatch(On on, A first, A last, B other, Equal equal = {}) {
  const Index found = detail::firstWhere(on, detail::lengthOf(first, last), detail::atIndex(thrust::not_fn(equal), first, other));
  return {detail::after(first, found), detail::after(other, found)};
}
template <class On, class A, class B, class Equal = equal_to<>> bool equal(On on, A first, A last, B other, Equal equal = {}) {
  return detail::mismatch(on, first, last, other, equal).first == last;
}

template <class On, class In, class Less = less<ValueOf<In>>> In is_sorted_until(On on, In first, In last, Less less = {}) {
  if (first == last) return last;
  const In second = detail::after(first, 1);
  return detail::after(second, detail::firstWhere(on, detail::lengthOf(second, last), detail::atIndex(less, second, first)));
}
template <class On, class In, class Less = less<ValueOf<In>>> bool is_sorted(On on, In first, In last, Less less = {}) {
  return detail::is_sorted_until(on, first, last, less) == last;
}

template <class T> struct Candidate {
  T value;
  Index index;
};

// Of equal elements, the first wins.
template <class T, class Less, bool kWantsLargest> struct Better {
  Less less;
  Candidate<T> operator()(Candidate<T> earlier, Candidate<T> later) {
    if (kWantsLargest ? less(earlier.value, later.value) : less(later.value, earlier.value)) return later;
    return earlier;
  }
};

template <bool kWantsLargest, class On, class In, class Less> In extremum(On on, In first, In last, Less less) {
  using T = ValueOf<In>;
  const Index n = detail::lengthOf(first, last);
  if (n == 0) return last;
  const auto load = [valueAt = detail::valuesOf(first)](Index i) mutable { return Candidate<T>{valueAt(i), i}; };
  return detail::after(first, detail::combine<Candidate<T>>(on, n, load, Better<T, Less, kWantsLargest>{less}).index);
}

template <class On, class In, class Less = less<ValueOf<In>>> In min_element(On on, In first, In last, Less less = {}) {
  return detail::extremum<false>(on, first, last, less);
}
template <class On, class In, class Less = less<ValueOf<In>>> In max_element(On on, In first, In last, Less less = {}) {
  return detail::extremum<true>(on, first, last, less);
}
template <class On, class In, class Less = less<ValueOf<In>>> pair<In, In> minmax_element(On on, In first, In last, Less less = {}) {
  return {detail::min_element(on, first, last, less), detail::max_element(on, first, last, less)};
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(reduce) WARPLOOM_ALGORITHM(transform_reduce) WARPLOOM_ALGORITHM(inner_product)
WARPLOOM_ALGORITHM(count) WARPLOOM_ALGORITHM(count_if) WARPLOOM_ALGORITHM(find) WARPLOOM_ALGORITHM(find_if) WARPLOOM_ALGORITHM(find_if_not)
WARPLOOM_ALGORITHM(any_of) WARPLOOM_ALGORITHM(none_of) WARPLOOM_ALGORITHM(all_of) WARPLOOM_ALGORITHM(mismatch) WARPLOOM_ALGORITHM(equal)
WARPLOOM_ALGORITHM(partition_point) WARPLOOM_ALGORITHM(is_partitioned) WARPLOOM_ALGORITHM(is_sorted) WARPLOOM_ALGORITHM(is_sorted_until)
WARPLOOM_ALGORITHM(min_element) WARPLOOM_ALGORITHM(max_element) WARPLOOM_ALGORITHM(minmax_element)

}  // namespace thrust
