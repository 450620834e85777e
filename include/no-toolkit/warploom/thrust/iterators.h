// The iterators that compute their elements, or find them through other iterators.
#pragma once

#include <new>

#include "iterator_facade.h"
#include "tuple.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {
namespace detail {

// An iterator that is only a number.
template <class Derived, class Number, class Value, class System, class Difference = ptrdiff_t>
class Counter : public iterator_facade<Derived, Value, OrDefault<System, any_system_tag>, random_access_traversal_tag, Value, Difference> {
  friend iterator_core_access;
  Number count;

  constexpr void increment() { ++count; }
  constexpr void decrement() { --count; }
  constexpr void advance(Difference n) { count = static_cast<Number>(count + n); }
  template <class Other> constexpr bool equal(const Other& other) const { return distance_to(other) == 0; }
  template <class Other> constexpr Difference distance_to(const Other& other) const {
    if constexpr (std::is_integral_v<Number>) return Difference(other.base()) - Difference(count);
    else return Difference(other.base() - count);
  }

public:
  constexpr explicit Counter(Number count = Number()) : count(count) {}
  constexpr const Number& base() const { return count; }
};

struct Discarded {
  Discarded() = default;
  template <class T> constexpr Discarded(const T&) {}
  template <class T> constexpr Discarded& operator=(const T&) { return *this; }
};

// Iterators must be assignable, and lambdas are not.
template <class Function, bool = std::is_copy_assignable_v<Function>> struct Held {
  mutable Function call;
};
template <class Function> struct Held<Function, false> {
  mutable Function call;
  Held() = default;
  constexpr Held(const Function& function) : call(function) {}
  Held(const Held&) = default;
  Held& operator=(const Held& other) {
    if (this == &other) return *this;
    call.~Function();
    return ::new ((void*)&call) Function(other.call), *this;
  }
};

// A function gets an element itself where there is one, and otherwise its value. What it makes of a value is a value.
template <class Function, class Iterator> struct Transformed {
  static constexpr bool kIsDirect = std::is_lvalue_reference_v<ReferenceOf<Iterator>>;
  using Argument = std::conditional_t<kIsDirect, ReferenceOf<Iterator>, ValueOf<Iterator>>;
  using Result = decltype(std::declval<Function&>()(std::declval<Argument>()));
  using Reference = std::conditional_t<kIsDirect, Result, std::decay_t<Result>>;
};

template <class Function, class Iterator, class Reference>
using TransformedReference = typename std::conditional_t<std::is_same_v<Reference, use_default>, Transformed<Function, Iterator>,
                                                         Transformed<Reference (*)(ValueOf<Iterator>), ValueOf<Iterator>*>>::Reference;

template <class Function, class Iterator> struct TransformingOutput {
  Iterator position;
  mutable Function write;
  template <class T> constexpr const TransformingOutput& operator=(const T& value) const { return *Iterator(position) = write(value), *this; }
};

template <class Read, class Write, class Iterator> struct TransformingReference {
  using Value = std::decay_t<typename Transformed<Read, Iterator>::Result>;
  Iterator position;
  mutable Read read;
  mutable Write write;
  constexpr operator Value() const { return read(static_cast<ValueOf<Iterator>>(*position)); }
  constexpr const TransformingReference& operator=(const Value& value) const { return *position = write(value), *this; }
  constexpr const TransformingReference& operator=(const TransformingReference& other) const { return *this = Value(other); }
};

}  // namespace detail

template <class T, class System = use_default, class Traversal = use_default, class Difference = use_default>
class counting_iterator : public detail::Counter<counting_iterator<T, System, Traversal, Difference>, std::remove_cv_t<T>, std::remove_cv_t<T>,
                                                 System, detail::OrDefault<Difference, ptrdiff_t>> {
  friend iterator_core_access;
  constexpr T dereference() const { return this->base(); }

public:
  counting_iterator() = default;
  constexpr explicit counting_iterator(T first) : counting_iterator::Counter(first) {}
  template <class Other> constexpr counting_iterator(const counting_iterator<T, Other>& other) : counting_iterator::Counter(other.base()) {}
};
template <class T> constexpr counting_iterator<detail::Kept<T>> make_counting_iterator(T first) { return counting_iterator<detail::Kept<T>>(first); }

template <class T, class Index = use_default, class System = use_default>
class constant_iterator : public detail::Counter<constant_iterator<T, Index, System>, detail::OrDefault<Index, ptrdiff_t>, T, System> {
  friend iterator_core_access;
  std::remove_cv_t<T> constant;
  constexpr T dereference() const { return constant; }

public:
  constexpr constant_iterator() : constant() {}
  constexpr constant_iterator(const T& value, ptrdiff_t index = 0) : constant_iterator::Counter(index), constant(value) {}
  constexpr const T& value() const { return constant; }
};
template <class T> constexpr constant_iterator<detail::Kept<T>> make_constant_iterator(T value) { return {value}; }
template <class T, class Index> constexpr constant_iterator<detail::Kept<T>, Index> make_constant_iterator(T value, Index index) { return {value, ptrdiff_t(index)}; }

template <class System = use_default>
class discard_iterator : public detail::Counter<discard_iterator<System>, ptrdiff_t, detail::Discarded, System> {
  friend iterator_core_access;
  constexpr detail::Discarded dereference() const { return {}; }

public:
  constexpr discard_iterator(ptrdiff_t index = 0) : discard_iterator::Counter(index) {}
};
constexpr discard_iterator<> make_discard_iterator(ptrdiff_t index = 0) { return {index}; }

template <class Function, class Iterator, class Reference = use_default, class Value = use_default>
class transform_iterator
    : public iterator_adaptor<transform_iterator<Function, Iterator, Reference, Value>, Iterator,
                              detail::OrDefault<Value, std::decay_t<detail::TransformedReference<Function, Iterator, Reference>>>, use_default,
                              use_default, detail::TransformedReference<Function, Iterator, Reference>> {
  friend iterator_core_access;
  detail::Held<Function> function;

  constexpr detail::TransformedReference<Function, Iterator, Reference> dereference() const {
    if constexpr (std::is_lvalue_reference_v<detail::ReferenceOf<Iterator>>) return function.call(*this->base());
    else return function.call(static_cast<detail::ValueOf<Iterator>>(*this->base()));
  }

public:
  transform_iterator() = default;
  constexpr transform_iterator(const Iterator& base, Function function) : transform_iterator::iterator_adaptor(base), function{function} {}
  constexpr explicit transform_iterator(const Iterator& base) : transform_iterator::iterator_adaptor(base), function() {}
  template <class Other, detail::If<std::is_convertible_v<Other, Iterator>> = 0>
  constexpr transform_iterator(const transform_iterator<Function, Other, Reference, Value>& other) : transform_iterator(other.base(), other.functor()) {}
  constexpr Function functor() const { return function.call; }
};
template <class Function, class Iterator>
constexpr transform_iterator<Function, Iterator> make_transform_iterator(Iterator base, Function function) { return {base, function}; }

template <class Function, class Iterator>
class transform_output_iterator : public iterator_adaptor<transform_output_iterator<Function, Iterator>, Iterator, use_default, use_default,
                                                          use_default, detail::TransformingOutput<Function, Iterator>> {
  friend iterator_core_access;
  detail::Held<Function> function;
  constexpr detail::TransformingOutput<Function, Iterator> dereference() const { return {this->base(), function.call}; }

public:
  transform_output_iterator() = default;
  constexpr transform_output_iterator(const Iterator& base, Function function) : transform_output_iterator::iterator_adaptor(base), function{function} {}
};
template <class Function, class Iterator>
constexpr transform_output_iterator<Function, Iterator> make_transform_output_iterator(Iterator base, Function function) { return {base, function}; }

template <class Read, class Write, class Iterator>
class transform_input_output_iterator
    : public iterator_adaptor<transform_input_output_iterator<Read, Write, Iterator>, Iterator,
                              typename detail::TransformingReference<Read, Write, Iterator>::Value, use_default, use_default,
                              detail::TransformingReference<Read, Write, Iterator>> {
  friend iterator_core_access;
  detail::Held<Read> read;
  detail::Held<Write> write;
  constexpr detail::TransformingReference<Read, Write, Iterator> dereference() const { return {this->base(), read.call, write.call}; }

public:
  transform_input_output_iterator() = default;
  constexpr transform_input_output_iterator(const Iterator& base, Read read, Write write)
      : transform_input_output_iterator::iterator_adaptor(base), read{read}, write{write} {}
};
template <class Read, class Write, class Iterator>
constexpr transform_input_output_iterator<Read, Write, Iterator> make_transform_input_output_iterator(Iterator base, Read read, Write write) {
  return {base, read, write};
}

template <class Elements, class Indices>
class permutation_iterator : public iterator_adaptor<permutation_iterator<Elements, Indices>, Indices, detail::ValueOf<Elements>,
                                                     detail::CommonSystem<detail::SystemOf<Elements>, detail::SystemOf<Indices>>,
                                                     use_default, detail::ReferenceOf<Elements>> {
  friend iterator_core_access;
  template <class, class> friend class permutation_iterator;
  Elements elements;
  constexpr detail::ReferenceOf<Elements> dereference() const { return *(elements + static_cast<detail::ValueOf<Indices>>(*this->base())); }

public:
  constexpr permutation_iterator() : elements() {}
  constexpr permutation_iterator(Elements elements, Indices indices) : permutation_iterator::iterator_adaptor(indices), elements(elements) {}
  template <class A, class B, detail::If<std::is_convertible_v<A, Elements> && std::is_convertible_v<B, Indices>> = 0>
  constexpr permutation_iterator(const permutation_iterator<A, B>& other) : permutation_iterator(other.elements, other.base()) {}
};
template <class Elements, class Indices>
constexpr permutation_iterator<Elements, Indices> make_permutation_iterator(Elements elements, Indices indices) { return {elements, indices}; }

template <class Iterator> class reverse_iterator : public iterator_adaptor<reverse_iterator<Iterator>, Iterator> {
  friend iterator_core_access;

  constexpr detail::ReferenceOf<Iterator> dereference() const {
    auto before = this->base();
    return *--before;
  }
  constexpr void increment() { --this->base_reference(); }
  constexpr void decrement() { ++this->base_reference(); }
  constexpr void advance(ptrdiff_t n) { this->base_reference() -= n; }
  template <class Other> constexpr ptrdiff_t distance_to(const Other& other) const { return this->base() - other.base(); }

public:
  reverse_iterator() = default;
  constexpr explicit reverse_iterator(Iterator base) : reverse_iterator::iterator_adaptor(base) {}
  template <class Other, detail::If<std::is_convertible_v<Other, Iterator>> = 0>
  constexpr reverse_iterator(const reverse_iterator<Other>& other) : reverse_iterator::iterator_adaptor(other.base()) {}
};
template <class Iterator> constexpr reverse_iterator<Iterator> make_reverse_iterator(Iterator base) { return reverse_iterator<Iterator>(base); }

template <class Iterators> class zip_iterator;
template <class... Its>
class zip_iterator<tuple<Its...>>
    : public iterator_facade<zip_iterator<tuple<Its...>>, tuple<detail::ValueOf<Its>...>, detail::CommonSystem<detail::SystemOf<Its>...>,
                             std::common_type_t<detail::TraversalOf<Its>...>, tuple<detail::ReferenceOf<Its>...>> {
  friend iterator_core_access;
  tuple<Its...> iterators;

  constexpr auto dereference() const {
    return detail::applyTo([](const Its&... each) { return tuple<detail::ReferenceOf<Its>...>(*each...); }, iterators);
  }
  constexpr void increment() { detail::applyTo([](Its&... each) { ((void)++each, ...); }, iterators); }
  constexpr void decrement() { detail::applyTo([](Its&... each) { ((void)--each, ...); }, iterators); }
  constexpr void advance(ptrdiff_t n) { detail::applyTo([n](Its&... each) { ((void)(each += n), ...); }, iterators); }
  // The first iterator alone says where the range ends.
  template <class Other> constexpr bool equal(const Other& other) const { return thrust::get<0>(iterators) == thrust::get<0>(other.get_iterator_tuple()); }
  template <class Other> constexpr ptrdiff_t distance_to(const Other& other) const { return thrust::get<0>(other.get_iterator_tuple()) - thrust::get<0>(iterators); }

public:
  zip_iterator() = default;
  constexpr zip_iterator(tuple<Its...> iterators) : iterators(iterators) {}
  constexpr explicit zip_iterator(Its... each) : iterators(each...) {}
  template <class Other, detail::If<detail::kConvertsEach<Other, tuple<Its...>>> = 0>
  constexpr zip_iterator(const zip_iterator<Other>& other) : iterators(other.get_iterator_tuple()) {}
  constexpr const tuple<Its...>& get_iterator_tuple() const { return iterators; }
};
template <class... Its> zip_iterator(tuple<Its...>) -> zip_iterator<tuple<Its...>>;
template <class A, class B, class... Its> zip_iterator(A, B, Its...) -> zip_iterator<tuple<A, B, Its...>>;

template <class... Its> constexpr zip_iterator<tuple<Its...>> make_zip_iterator(Its... each) { return tuple<Its...>(each...); }
template <class... Its> constexpr zip_iterator<tuple<Its...>> make_zip_iterator(tuple<Its...> iterators) { return iterators; }
template <class... Its> constexpr zip_iterator<tuple<Its...>> make_zip_iterator(std::tuple<Its...> iterators) { return tuple<Its...>(iterators); }

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES
