// Pairs and tuples. The standard library's cannot be assigned in device code before C++20.
#pragma once

#include <tuple>

#include "config.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {

template <class... Ts> class tuple;

template <class First, class Second> struct pair {
  using first_type = First;
  using second_type = Second;
  First first;
  Second second;

  constexpr pair() : first(), second() {}
  constexpr pair(const First& first, const Second& second) : first(first), second(second) {}
  template <class A, class B> constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}
  template <class A, class B> constexpr pair(const std::pair<A, B>& other) : first(other.first), second(other.second) {}
  constexpr operator std::pair<First, Second>() const { return {first, second}; }
  void swap(pair& other) {
    const pair kept = other;
    other = *this, *this = kept;
  }
  friend void swap(pair& a, pair& b) { a.swap(b); }
};

template <class A, class B> constexpr pair<detail::Kept<A>, detail::Kept<B>> make_pair(A first, B second) { return {first, second}; }

namespace detail {

template <size_t kIndex, class T> struct Field {
  T value;
  constexpr Field() : value() {}
  template <class U> constexpr Field(std::in_place_t, U&& from) : value(static_cast<U&&>(from)) {}
};

// Assigning a tuple of references assigns what they refer to.
template <size_t kIndex, class T> struct Field<kIndex, T&> {
  T& value;
  constexpr Field(std::in_place_t, T& to) : value(to) {}
  Field(const Field&) = default;
  constexpr Field& operator=(const Field& other) { return value = other.value, *this; }
};

template <class Indices, class... Ts> struct Fields;
template <size_t... kIndices, class... Ts> struct Fields<std::index_sequence<kIndices...>, Ts...> : Field<kIndices, Ts>... {
  Fields() = default;
  template <class... Us> constexpr Fields(std::in_place_t tag, Us&&... from) : Field<kIndices, Ts>(tag, static_cast<Us&&>(from))... {}
};

template <class T> struct ElementsOf {};
template <class... Ts> struct ElementsOf<tuple<Ts...>> { using type = tuple<Ts...>; };
template <class... Ts> struct ElementsOf<std::tuple<Ts...>> { using type = tuple<Ts...>; };
template <class A, class B> struct ElementsOf<pair<A, B>> { using type = tuple<A, B>; };
template <class A, class B> struct ElementsOf<std::pair<A, B>> { using type = tuple<A, B>; };

template <class From, class To, class = void> constexpr bool kConvertsEach = false;
template <class... From, class... To>
constexpr bool kConvertsEach<tuple<From...>, tuple<To...>, std::enable_if_t<sizeof...(From) == sizeof...(To)>> =
    (std::is_convertible_v<From, To> && ...);

}  // namespace detail
}  // namespace thrust

template <class... Ts> struct std::tuple_size<thrust::tuple<Ts...>> : std::integral_constant<size_t, sizeof...(Ts)> {};
template <class A, class B> struct std::tuple_size<thrust::pair<A, B>> : std::integral_constant<size_t, 2> {};
template <size_t kIndex, class... Ts> struct std::tuple_element<kIndex, thrust::tuple<Ts...>> { using type = __type_pack_element<kIndex, Ts...>; };
template <size_t kIndex, class A, class B> struct std::tuple_element<kIndex, thrust::pair<A, B>> { using type = __type_pack_element<kIndex, A, B>; };

namespace thrust {

using std::ignore;
using std::tuple_element;
using std::tuple_size;

#define WARPLOOM_GET(Qualified, Reference) \
  template <size_t kIndex, class... Ts> constexpr Qualified __type_pack_element<kIndex, Ts...> Reference get(Qualified tuple<Ts...> Reference from) { \
    using T = __type_pack_element<kIndex, Ts...>; \
    return static_cast<Qualified T Reference>(from.fields.detail::template Field<kIndex, T>::value); \
  } \
  template <size_t kIndex, class A, class B> constexpr Qualified __type_pack_element<kIndex, A, B> Reference get(Qualified pair<A, B> Reference from) { \
    if constexpr (kIndex == 0) return static_cast<Qualified A Reference>(from.first); \
    else return static_cast<Qualified B Reference>(from.second); \
  }
WARPLOOM_GET(, &) WARPLOOM_GET(const, &) WARPLOOM_GET(, &&) WARPLOOM_GET(const, &&)
#undef WARPLOOM_GET

using std::get;

template <class... Ts> class tuple {
  using Indices = std::index_sequence_for<Ts...>;

  template <class Other, size_t... kIndices>
  constexpr tuple(std::index_sequence<kIndices...>, const Other& other) : fields(std::in_place_t(), thrust::get<kIndices>(other)...) {}
  template <class Other, size_t... kIndices> constexpr void assign(std::index_sequence<kIndices...>, const Other& other) {
    ((void)(thrust::get<kIndices>(*this) = thrust::get<kIndices>(other)), ...);
  }

public:
  detail::Fields<Indices, Ts...> fields;

  tuple() = default;
  template <bool kHasElements = sizeof...(Ts) != 0, detail::If<kHasElements> = 0>
  constexpr tuple(const Ts&... values) : fields(std::in_place_t(), values...) {}
  template <class... Us, detail::If<detail::kConvertsEach<tuple<Us&&...>, tuple>> = 0>
  constexpr tuple(Us&&... values) : fields(std::in_place_t(), static_cast<Us&&>(values)...) {}
  template <class Other, detail::If<detail::kConvertsEach<typename detail::ElementsOf<Other>::type, tuple>> = 0>
  constexpr tuple(const Other& other) : tuple(Indices(), other) {}

  template <class Other, class Elements = typename detail::ElementsOf<Other>::type, detail::If<tuple_size<Elements>::value == sizeof...(Ts)> = 0>
  constexpr tuple& operator=(const Other& other) { return assign(Indices(), other), *this; }

  template <size_t kIndex> constexpr decltype(auto) get() & { return thrust::get<kIndex>(*this); }
  template <size_t kIndex> constexpr decltype(auto) get() const& { return thrust::get<kIndex>(*this); }
  template <size_t kIndex> constexpr decltype(auto) get() && { return thrust::get<kIndex>(static_cast<tuple&&>(*this)); }
  void swap(tuple& other) {
    const tuple<detail::Kept<Ts>...> kept = other;
    other = *this, *this = kept;
  }
  friend void swap(tuple& a, tuple& b) { a.swap(b); }
};
template <class... Ts> tuple(Ts...) -> tuple<Ts...>;

template <class... Ts> constexpr tuple<detail::Kept<Ts>...> make_tuple(Ts&&... values) { return {static_cast<Ts&&>(values)...}; }
template <class... Ts> constexpr tuple<Ts&...> tie(Ts&... variables) { return {variables...}; }

namespace detail {

template <class Function, class Tuple, size_t... kIndices>
constexpr decltype(auto) applyTo(Function&& function, Tuple&& arguments, std::index_sequence<kIndices...>) {
  return function(thrust::get<kIndices>(static_cast<Tuple&&>(arguments))...);
}
template <class Function, class Tuple> constexpr decltype(auto) applyTo(Function&& function, Tuple&& arguments) {
  return detail::applyTo(function, static_cast<Tuple&&>(arguments), std::make_index_sequence<tuple_size<std::decay_t<Tuple>>::value>());
}

template <size_t kIndex = 0, class A, class B> constexpr bool areEqual(const A& a, const B& b) {
  static_assert(tuple_size<A>::value == tuple_size<B>::value, "only tuples of one length can be compared");
  if constexpr (kIndex == tuple_size<A>::value) return true;
  else return thrust::get<kIndex>(a) == thrust::get<kIndex>(b) && detail::areEqual<kIndex + 1>(a, b);
}

template <size_t kIndex = 0, class A, class B> constexpr bool precedes(const A& a, const B& b) {
  static_assert(tuple_size<A>::value == tuple_size<B>::value, "only tuples of one length can be compared");
  if constexpr (kIndex == tuple_size<A>::value) return false;
  else return thrust::get<kIndex>(a) < thrust::get<kIndex>(b) ||
              (!(thrust::get<kIndex>(b) < thrust::get<kIndex>(a)) && detail::precedes<kIndex + 1>(a, b));
}

}  // namespace detail

#define WARPLOOM_COMPARE(op, result) \
  template <class... As, class... Bs> constexpr bool operator op(const tuple<As...>& a, const tuple<Bs...>& b) { return result; } \
  template <class A, class B, class C, class D> constexpr bool operator op(const pair<A, B>& a, const pair<C, D>& b) { return result; }
WARPLOOM_COMPARE(==, detail::areEqual(a, b)) WARPLOOM_COMPARE(!=, !detail::areEqual(a, b))
WARPLOOM_COMPARE(<, detail::precedes(a, b)) WARPLOOM_COMPARE(>=, !detail::precedes(a, b))
WARPLOOM_COMPARE(>, detail::precedes(b, a)) WARPLOOM_COMPARE(<=, !detail::precedes(b, a))
#undef WARPLOOM_COMPARE

// Lets a function of several arguments take the tuples of a zip iterator.
template <class Function> struct zip_function {
  mutable Function function;
  constexpr zip_function(Function function = Function()) : function(function) {}
  template <class Tuple> constexpr decltype(auto) operator()(Tuple&& arguments) const {
    return detail::applyTo(function, static_cast<Tuple&&>(arguments));
  }
};
template <class Function> constexpr zip_function<Function> make_zip_function(Function function) { return {function}; }

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES

// Thrust's tuples are libcu++'s, so programs also read them with cuda::std::get.
namespace std {
using thrust::get;
}
