// The algorithms that treat each element by itself.
#pragma once

#include "copying.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class On, class It, class Count, class Function> It for_each_n(On on, It first, Count count, Function function) {
  const Index n = detail::checkedLength(count);
  detail::forEach(on, n, [=, items = detail::indexed(first)](Index i) mutable { function(items[i]); });
  return detail::after(first, n);
}
template <class On, class It, class Function> It for_each(On on, It first, It last, Function function) {
  return detail::for_each_n(on, first, std::distance(first, last), function);
}

// Sets each element of the output to `compute(i)`.
template <class On, class Out, class Compute> Out produce(On on, Index n, Out out, Compute compute) {
  detail::forEach(on, n, [=, to = detail::indexed(out)](Index i) mutable { to[i] = compute(i); });
  return detail::after(out, n);
}

// The same, for the elements whose stencil satisfies the predicate.
template <class On, class Stencil, class Predicate, class Out, class Compute>
Out produceIf(On on, Index n, Stencil stencil, Predicate predicate, Out out, Compute compute) {
  detail::forEach(on, n, [=, marks = detail::indexed(stencil), to = detail::indexed(out)](Index i) mutable {
    if (predicate(marks[i])) to[i] = compute(i);
  });
  return detail::after(out, n);
}

// A function of an index, from a function of the elements that the iterators have there.
template <class Function, class A> auto atIndex(Function function, A a) {
  return [=, as = detail::indexed(a)](Index i) mutable { return function(as[i]); };
}
template <class Function, class A, class B> auto atIndex(Function function, A a, B b) {
  return [=, as = detail::indexed(a), bs = detail::indexed(b)](Index i) mutable { return function(as[i], bs[i]); };
}
template <class It> auto valuesOf(It first) {
  return [items = detail::indexed(first)](Index i) mutable -> ValueOf<It> { return items[i]; };
}

template <class T> struct EqualTo {
  T wanted;
  template <class U> bool operator()(const U& element) const { return element == wanted; }
};

struct IsTrue {
  template <class T> bool operator()(const T& element) const { return static_cast<bool>(element); }
};

template <class On, class In, class Out, class Op> Out transform(On on, In first, In last, Out out, Op op) {
  return detail::produce(on, detail::lengthOf(first, last), out, detail::atIndex(op, first));
}
template <class On, class In, class Other, class Out, class Op> Out transform(On on, In first, In last, Other other, Out out, Op op) {
  return detail::produce(on, detail::lengthOf(first, last), out, detail::atIndex(op, first, other));
}

template <class On, class In, class Out, class Op, class Predicate> Out transform_if(On on, In first, In last, Out out, Op op, Predicate predicate) {
  return detail::produceIf(on, detail::lengthOf(first, last), first, predicate, out, detail::atIndex(op, first));
}
template <class On, class In, class Stencil, class Out, class Op, class Predicate>
Out transform_if(On on, In first, In last, Stencil stencil, Out out, Op op, Predicate predicate) {
  return detail::produceIf(on, detail::lengthOf(first, last), stencil, predicate, out, detail::atIndex(op, first));
}
template <class On, class In, class Other, class Stencil, class Out, class Op, class Predicate>
Out transform_if(On on, In first, In last, Other other, Stencil stencil, Out out, Op op, Predicate predicate) {
  return detail::produceIf(on, detail::lengthOf(first, last), stencil, predicate, out, detail::atIndex(op, first, other));
}

template <class On, class Out, class Count, class T> Out fill_n(On on, Out out, Count count, T value) {
  return detail::produce(on, detail::checkedLength(count), out, [=](Index) { return value; });
}
template <class On, class Out, class T> void fill(On on, Out first, Out last, T value) { detail::fill_n(on, first, std::distance(first, last), value); }

template <class On, class Out, class Count, class T> Out uninitialized_fill_n(On on, Out out, Count count, T value) {
  const constant_iterator<T> values(value);
  return detail::uninitialized_copy(on, values, values + detail::checkedLength(count), out);
}
template <class On, class Out, class T> void uninitialized_fill(On on, Out first, Out last, T value) {
  detail::uninitialized_fill_n(on, first, std::distance(first, last), value);
}

template <class On, class Out, class Count, class Generator> Out generate_n(On on, Out out, Count count, Generator generator) {
  return detail::produce(on, detail::checkedLength(count), out, [=](Index) mutable { return generator(); });
}
template <class On, class Out, class Generator> void generate(On on, Out first, Out last, Generator generator) {
  detail::generate_n(on, first, std::distance(first, last), generator);
}

template <class On, class Out, class Op> void tabulate(On on, Out first, Out last, Op op) {
  detail::produce(on, detail::lengthOf(first, last), first, [=](Index i) mutable { return op(DifferenceOf<Out>(i)); });
}

template <class On, class Out, class T = ValueOf<Out>> void sequence(On on, Out first, Out last, T start = T(0), T step = T(1)) {
  detail::produce(on, detail::lengthOf(first, last), first, [=](Index i) -> T {
    if constexpr (std::is_arithmetic_v<T>) return start + step * static_cast<T>(i);
    else return start + step * size_t(i);
  });
}

template <class On, class It, class Stencil, class Predicate, class T>
void replace_if(On on, It first, It last, Stencil stencil, Predicate predicate, T value) {
  detail::produceIf(on, detail::lengthOf(first, last), stencil, predicate, first, [=](Index) { return value; });
}
template <class On, class It, class Predicate, class T> void replace_if(On on, It first, It last, Predicate predicate, T value) {
  detail::replace_if(on, first, last, first, predicate, value);
}
template <class On, class It, class T> void replace(On on, It first, It last, T old, T value) {
  detail::replace_if(on, first, last, EqualTo<T>{old}, value);
}

template <class On, class In, class Stencil, class Out, class Predicate, class T>
Out replace_copy_if(On on, In first, In last, Stencil stencil, Out out, Predicate predicate, T value) {
  const Index n = detail::lengthOf(first, last);
  detail::forEach(on, n, [=, from = detail::indexed(first), marks = detail::indexed(stencil), to = detail::indexed(out)](Index i) mutable {
    if (predicate(marks[i])) to[i] = value;
    else to[i] = from[i];
  });
  return detail::after(out, n);
}
template <class On, class In, class Out, class Predicate, class T> Out replace_copy_if(On on, In first, In last, Out out, Predicate predicate, T value) {
  return detail::replace_copy_if(on, first, last, first, out, predicate, value);
}
template <class On, class In, class Out, class T> Out replace_copy(On on, In first, In last, Out out, T old, T value) {
  return detail::replace_copy_if(on, first, last, out, EqualTo<T>{old}, value);
}

template <class On, class Map, class In, class Out> Out gather(On on, Map first, Map last, In in, Out out) {
  return detail::copy_n(on, thrust::make_permutation_iterator(in, first), std::distance(first, last), out);
}
template <class On, class Map, class Stencil, class In, class Out, class Predicate = IsTrue>
Out gather_if(On on, Map first, Map last, Stencil stencil, In in, Out out, Predicate predicate = {}) {
  return detail::produceIf(on, detail::lengthOf(first, last), stencil, predicate, out, detail::valuesOf(thrust::make_permutation_iterator(in, first)));
}

template <class On, class In, class Map, class Out> void scatter(On on, In first, In last, Map map, Out out) {
  detail::copy(on, first, last, thrust::make_permutation_iterator(out, map));
}
template <class On, class In, class Map, class Stencil, class Out, class Predicate = IsTrue>
void scatter_if(On on, In first, In last, Map map, Stencil stencil, Out out, Predicate predicate = {}) {
  detail::produceIf(on, detail::lengthOf(first, last), stencil, predicate, thrust::make_permutation_iterator(out, map), detail::valuesOf(first));
}

template <class On, class A, class B> B swap_ranges(On on, A first, A last, B other) {
  const Index n = detail::lengthOf(first, last);
  detail::forEach(on, n, [as = detail::indexed(first), bs = detail::indexed(other)](Index i) mutable {
    const ValueOf<A> kept = as[i];
    as[i] = bs[i], bs[i] = kept;
  });
  return detail::after(other, n);
}

template <class On, class It> void reverse(On on, It first, It last) {
  detail::swap_ranges(on, first, detail::after(first, detail::lengthOf(first, last) / 2), thrust::make_reverse_iterator(last));
}
template <class On, class In, class Out> Out reverse_copy(On on, In first, In last, Out out) {
  return detail::copy(on, thrust::make_reverse_iterator(last), thrust::make_reverse_iterator(first), out);
}

// The output may be the input.
template <class On, class In, class Out, class Op = minus<ValueOf<In>>> Out adjacent_difference(On on, In first, In last, Out out, Op op = {}) {
  const Snapshot<On, ValueOf<In>> original(on, first, detail::lengthOf(first, last));
  detail::forEach(on, original.n, [=, from = original.items, to = detail::indexed(out)](Index i) mutable {
    if (i == 0) to[i] = from[i];
    else to[i] = op(from[i], from[i - 1]);
  });
  return detail::after(out, original.n);
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(for_each) WARPLOOM_ALGORITHM(for_each_n) WARPLOOM_ALGORITHM(transform) WARPLOOM_ALGORITHM(transform_if)
WARPLOOM_ALGORITHM(fill) WARPLOOM_ALGORITHM(fill_n) WARPLOOM_ALGORITHM(uninitialized_fill) WARPLOOM_ALGORITHM(uninitialized_fill_n)
WARPLOOM_ALGORITHM(generate) WARPLOOM_ALGORITHM(generate_n) WARPLOOM_ALGORITHM(tabulate) WARPLOOM_ALGORITHM(sequence)
WARPLOOM_ALGORITHM(replace) WARPLOOM_ALGORITHM(replace_if) WARPLOOM_ALGORITHM(replace_copy) WARPLOOM_ALGORITHM(replace_copy_if)
WARPLOOM_ALGORITHM(gather) WARPLOOM_ALGORITHM(gather_if) WARPLOOM_ALGORITHM(scatter) WARPLOOM_ALGORITHM(scatter_if)
WARPLOOM_ALGORITHM(swap_ranges) WARPLOOM_ALGORITHM(reverse) WARPLOOM_ALGORITHM(reverse_copy) WARPLOOM_ALGORITHM(adjacent_difference)

}  // namespace thrust
