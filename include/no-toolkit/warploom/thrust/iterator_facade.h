// What iterators share: their traits, the system whose memory they reach, and all operators from four members.
#pragma once

#include <iterator>

#include "config.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {

using std::advance;
using std::distance;
using std::iterator_traits;
using std::next;
using std::prev;

struct host_system_tag {};
struct device_system_tag {};
// Of an iterator that reaches no memory, and so suits both.
struct any_system_tag {};

using incrementable_traversal_tag = std::output_iterator_tag;
using single_pass_traversal_tag = std::input_iterator_tag;
using forward_traversal_tag = std::forward_iterator_tag;
using bidirectional_traversal_tag = std::bidirectional_iterator_tag;
using random_access_traversal_tag = std::random_access_iterator_tag;

namespace detail {

template <class System, class Traversal> struct Category : Traversal {};

template <class StandardCategory> struct CategoryParts {
  using System = host_system_tag;
  using Traversal = StandardCategory;
};
template <class OwnSystem, class OwnTraversal> struct CategoryParts<Category<OwnSystem, OwnTraversal>> {
  using System = OwnSystem;
  using Traversal = OwnTraversal;
};

template <class Iterator> using TraitsOf = iterator_traits<std::remove_cv_t<Iterator>>;
template <class Iterator> using ValueOf = typename TraitsOf<Iterator>::value_type;
template <class Iterator> using ReferenceOf = typename TraitsOf<Iterator>::reference;
template <class Iterator> using DifferenceOf = typename TraitsOf<Iterator>::difference_type;
template <class Iterator> using SystemOf = typename CategoryParts<typename TraitsOf<Iterator>::iterator_category>::System;
template <class Iterator> using TraversalOf = typename CategoryParts<typename TraitsOf<Iterator>::iterator_category>::Traversal;
template <class Iterator> constexpr bool kIsRandomAccess = std::is_base_of_v<random_access_traversal_tag, TraversalOf<Iterator>>;

template <class Wanted, class... Systems> constexpr bool kIsAmong = (std::is_same_v<Wanted, Systems> || ...);
template <class... Systems>
using CommonSystem = std::conditional_t<kIsAmong<device_system_tag, Systems...>, device_system_tag,
                                        std::conditional_t<kIsAmong<host_system_tag, Systems...>, host_system_tag, any_system_tag>>;

// The base by which the operators below know an iterator.
template <class Derived> struct Facade {
  constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }
};

}  // namespace detail

using random_access_host_iterator_tag = detail::Category<host_system_tag, random_access_traversal_tag>;
using random_access_device_iterator_tag = detail::Category<device_system_tag, random_access_traversal_tag>;

#define WARPLOOM_TRAIT(name, Type) \
  template <class Iterator> struct name { using type = Type; }; \
  template <class Iterator> using name##_t = Type;
WARPLOOM_TRAIT(iterator_value, detail::ValueOf<Iterator>) WARPLOOM_TRAIT(iterator_reference, detail::ReferenceOf<Iterator>)
WARPLOOM_TRAIT(iterator_difference, detail::DifferenceOf<Iterator>) WARPLOOM_TRAIT(iterator_system, detail::SystemOf<Iterator>)
WARPLOOM_TRAIT(iterator_traversal, detail::TraversalOf<Iterator>) WARPLOOM_TRAIT(iterator_pointer, typename detail::TraitsOf<Iterator>::pointer)
#undef WARPLOOM_TRAIT

// An iterator makes this its friend, and keeps these members private.
class iterator_core_access {
public:
  template <class It> static constexpr typename It::reference dereference(const It& it) { return it.dereference(); }
  template <class It> static constexpr void increment(It& it) { it.increment(); }
  template <class It> static constexpr void decrement(It& it) { it.decrement(); }
  template <class It> static constexpr void advance(It& it, typename It::difference_type n) { it.advance(n); }
  template <class A, class B> static constexpr bool equal(const A& a, const B& b) { return a.equal(b); }
  template <class A, class B> static constexpr typename A::difference_type distance(const A& a, const B& b) { return a.distance_to(b); }
};

template <class Derived, class Value, class System, class Traversal, class Reference, class Difference = ptrdiff_t>
class iterator_facade : public detail::Facade<Derived> {
  using Access = iterator_core_access;

protected:
  constexpr Derived& derived() { return static_cast<Derived&>(*this); }
  constexpr const Derived& derived() const { return this->self(); }

public:
  using value_type = std::remove_cv_t<Value>;
  using reference = Reference;
  using pointer = void;
  using difference_type = Difference;
  using iterator_category = detail::Category<System, Traversal>;

  constexpr reference operator*() const { return Access::dereference(derived()); }
  constexpr reference operator[](difference_type n) const { return *(derived() + n); }
  constexpr auto operator->() const { return &**this; }
  constexpr Derived& operator++() { return Access::increment(derived()), derived(); }
  constexpr Derived& operator--() { return Access::decrement(derived()), derived(); }
  constexpr Derived& operator+=(difference_type n) { return Access::advance(derived(), n), derived(); }
  constexpr Derived& operator-=(difference_type n) { return *this += -n; }
  constexpr Derived operator++(int) {
    const Derived before = derived();
    return ++*this, before;
  }
  constexpr Derived operator--(int) {
    const Derived before = derived();
    return --*this, before;
  }
  constexpr Derived operator+(difference_type n) const {
    Derived moved = derived();
    return Access::advance(moved, n), moved;
  }
  constexpr Derived operator-(difference_type n) const { return *this + -n; }
};

template <class It> constexpr It operator+(typename It::difference_type n, const detail::Facade<It>& it) { return it.self() + n; }

#define WARPLOOM_RELATE(Result, op, result) \
  template <class A, class B> constexpr Result operator op(const detail::Facade<A>& a, const detail::Facade<B>& b) { return result; }
WARPLOOM_RELATE(typename B::difference_type, -, iterator_core_access::distance(b.self(), a.self()))
WARPLOOM_RELATE(bool, ==, iterator_core_access::equal(a.self(), b.self()))
WARPLOOM_RELATE(bool, !=, !iterator_core_access::equal(a.self(), b.self()))
WARPLOOM_RELATE(bool, <, a - b < 0) WARPLOOM_RELATE(bool, <=, a - b <= 0)
WARPLOOM_RELATE(bool, >, a - b > 0) WARPLOOM_RELATE(bool, >=, a - b >= 0)
#undef WARPLOOM_RELATE

// An iterator that moves as its base does, unless it says otherwise.
template <class Derived, class Base, class Value = use_default, class System = use_default, class Traversal = use_default,
          class Reference = use_default, class Difference = use_default>
class iterator_adaptor
    : public iterator_facade<Derived, detail::OrDefault<Value, detail::ValueOf<Base>>, detail::OrDefault<System, detail::SystemOf<Base>>,
                             detail::OrDefault<Traversal, detail::TraversalOf<Base>>, detail::OrDefault<Reference, detail::ReferenceOf<Base>>,
                             detail::OrDefault<Difference, detail::DifferenceOf<Base>>> {
  friend iterator_core_access;
  std::remove_cv_t<Base> position;

  constexpr decltype(auto) dereference() const { return *position; }
  constexpr void increment() { ++position; }
  constexpr void decrement() { --position; }
  constexpr void advance(ptrdiff_t n) { position += n; }
  template <class Other> constexpr bool equal(const Other& other) const { return position == other.base(); }
  template <class Other> constexpr ptrdiff_t distance_to(const Other& other) const { return other.base() - position; }

protected:
  constexpr std::remove_cv_t<Base>& base_reference() { return position; }
  constexpr const Base& base_reference() const { return position; }

public:
  using base_type = Base;
  constexpr iterator_adaptor() : position() {}
  constexpr explicit iterator_adaptor(const Base& base) : position(base) {}
  constexpr const Base& base() const { return position; }
};

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES
