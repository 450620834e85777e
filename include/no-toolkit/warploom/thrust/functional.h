// Function objects, and the placeholders that build them from expressions such as `2 * _1 + _2`.
#pragma once

#include "tuple.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};
template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

#define WARPLOOM_UNARY(name, Result, expression) \
  template <class T = void> struct name : unary_function<T, Result> { \
    constexpr Result operator()(const T& a) const { return expression; } \
  }; \
  template <> struct name<void> { \
    template <class A> constexpr auto operator()(const A& a) const { return expression; } \
  };
#define WARPLOOM_BINARY(name, Result, expression) \
  template <class T = void> struct name : binary_function<T, T, Result> { \
    constexpr Result operator()(const T& a, const T& b) const { return expression; } \
  }; \
  template <> struct name<void> { \
    template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return expression; } \
  };
WARPLOOM_UNARY(identity, T, a) WARPLOOM_UNARY(negate, T, -a) WARPLOOM_UNARY(square, T, a * a)
WARPLOOM_UNARY(logical_not, bool, !a)
WARPLOOM_BINARY(plus, T, a + b) WARPLOOM_BINARY(minus, T, a - b) WARPLOOM_BINARY(multiplies, T, a * b)
WARPLOOM_BINARY(divides, T, a / b) WARPLOOM_BINARY(modulus, T, a % b)
WARPLOOM_BINARY(equal_to, bool, a == b) WARPLOOM_BINARY(not_equal_to, bool, a != b)
WARPLOOM_BINARY(less, bool, a < b) WARPLOOM_BINARY(less_equal, bool, a <= b)
WARPLOOM_BINARY(greater, bool, a > b) WARPLOOM_BINARY(greater_equal, bool, a >= b)
WARPLOOM_BINARY(logical_and, bool, a && b) WARPLOOM_BINARY(logical_or, bool, a || b)
WARPLOOM_BINARY(bit_and, T, a & b) WARPLOOM_BINARY(bit_or, T, a | b) WARPLOOM_BINARY(bit_xor, T, a ^ b)
WARPLOOM_BINARY(maximum, T, a < b ? b : a) WARPLOOM_BINARY(minimum, T, a < b ? a : b)
#undef WARPLOOM_UNARY
#undef WARPLOOM_BINARY

#define WARPLOOM_PROJECT(name, Result, chosen) \
  template <class A = void, class B = void> struct name : binary_function<A, B, Result> { \
    constexpr const Result& operator()(const A& a, const B& b) const { return chosen; } \
  }; \
  template <> struct name<void, void> { \
    template <class A, class B> constexpr Result operator()(const A& a, const B& b) const { return chosen; } \
  };
WARPLOOM_PROJECT(project1st, A, a) WARPLOOM_PROJECT(project2nd, B, b)
#undef WARPLOOM_PROJECT

template <class Predicate> struct not_fn_t {
  mutable Predicate predicate;
  constexpr explicit not_fn_t(Predicate predicate) : predicate(predicate) {}
  template <class... Arguments> constexpr bool operator()(Arguments&&... arguments) const { return !predicate(arguments...); }
};
template <class Predicate> using unary_negate = not_fn_t<Predicate>;
template <class Predicate> using binary_negate = not_fn_t<Predicate>;
template <class Predicate> constexpr not_fn_t<Predicate> not_fn(Predicate predicate) { return not_fn_t<Predicate>(predicate); }
template <class Predicate> constexpr not_fn_t<Predicate> not1(Predicate predicate) { return not_fn_t<Predicate>(predicate); }
template <class Predicate> constexpr not_fn_t<Predicate> not2(Predicate predicate) { return not_fn_t<Predicate>(predicate); }

// Argument-dependent lookup does not see these, so they never compete with the standard library's.
namespace unassociated {

template <class T> constexpr T min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr T max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> constexpr T min(const T& a, const T& b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> constexpr T max(const T& a, const T& b, Less less) { return less(a, b) ? b : a; }

template <class T> constexpr void swap(T& a, T& b) {
  detail::Kept<T> kept = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<detail::Kept<T>&&>(kept);
}
template <class T> void swap(device_reference<T>&& a, device_reference<T>&& b) { a.swap(b); }

}  // namespace unassociated
using namespace unassociated;

namespace detail::expressions {

template <size_t kIndex> struct Argument {
  template <class Arguments> constexpr decltype(auto) operator()(Arguments& arguments) const { return thrust::get<kIndex>(arguments); }
};

template <class T> struct Constant {
  T value;
  template <class Arguments> constexpr const T& operator()(Arguments&) const { return value; }
};

template <class Node> struct Expression;
template <class T> constexpr Constant<Kept<T>> nodeOf(const T& value) { return {value}; }
template <class Node> constexpr Node nodeOf(const Expression<Node>& expression) { return expression.node; }
template <class T> using NodeOf = decltype(nodeOf(std::declval<const T&>()));

template <class T> constexpr bool kIsExpression = false;
template <class Node> constexpr bool kIsExpression<Expression<Node>> = true;

#define WARPLOOM_BINARY_NODE(Name, op) \
  template <class Left, class Right> struct Name { \
    Left left; \
    Right right; \
    template <class Arguments> constexpr auto operator()(Arguments& arguments) const { return left(arguments) op right(arguments); } \
  };
WARPLOOM_BINARY_NODE(Assign, =)

template <class Node> struct Expression {
  Node node;
  template <class... Ts> constexpr auto operator()(Ts&&... values) const {
    const tuple<Ts&...> arguments(values...);
    return node(arguments);
  }
  template <class T> constexpr Expression<Assign<Node, NodeOf<T>>> operator=(const T& value) const { return {{node, nodeOf(value)}}; }
};

#define WARPLOOM_BINARY(Name, op) \
  WARPLOOM_BINARY_NODE(Name, op) \
  template <class A, class B, If<kIsExpression<A> || kIsExpression<B>> = 0> \
  constexpr Expression<Name<NodeOf<A>, NodeOf<B>>> operator op(const A& a, const B& b) { return {{nodeOf(a), nodeOf(b)}}; }
#define WARPLOOM_ARITHMETIC(Name, op) WARPLOOM_BINARY(Name, op) WARPLOOM_BINARY(Name##InPlace, op##=)
WARPLOOM_ARITHMETIC(Add, +) WARPLOOM_ARITHMETIC(Subtract, -) WARPLOOM_ARITHMETIC(Multiply, *) WARPLOOM_ARITHMETIC(Divide, /)
WARPLOOM_ARITHMETIC(Remainder, %) WARPLOOM_ARITHMETIC(And, &) WARPLOOM_ARITHMETIC(Or, |) WARPLOOM_ARITHMETIC(Xor, ^)
WARPLOOM_ARITHMETIC(ShiftLeft, <<) WARPLOOM_ARITHMETIC(ShiftRight, >>)
WARPLOOM_BINARY(Equal, ==) WARPLOOM_BINARY(Unequal, !=) WARPLOOM_BINARY(Less, <) WARPLOOM_BINARY(AtMost, <=)
WARPLOOM_BINARY(Greater, >) WARPLOOM_BINARY(AtLeast, >=) WARPLOOM_BINARY(Both, &&) WARPLOOM_BINARY(Either, ||)
#undef WARPLOOM_ARITHMETIC
#undef WARPLOOM_BINARY
#undef WARPLOOM_BINARY_NODE

#define WARPLOOM_UNARY(Name, op, expression, ...) \
  template <class Node> struct Name { \
    Node operand; \
    template <class Arguments> constexpr auto operator()(Arguments& arguments) const { return expression; } \
  }; \
  template <class Node> constexpr Expression<Name<Node>> operator op(const Expression<Node>& a, ##__VA_ARGS__) { return {{a.node}}; }
#define WARPLOOM_PREFIX(Name, op) WARPLOOM_UNARY(Name, op, op operand(arguments))
WARPLOOM_PREFIX(Negate, -) WARPLOOM_PREFIX(Promote, +) WARPLOOM_PREFIX(Not, !) WARPLOOM_PREFIX(Complement, ~)
WARPLOOM_PREFIX(Increment, ++) WARPLOOM_PREFIX(Decrement, --)
WARPLOOM_UNARY(IncrementAfter, ++, operand(arguments)++, int) WARPLOOM_UNARY(DecrementAfter, --, operand(arguments)--, int)
#undef WARPLOOM_PREFIX
#undef WARPLOOM_UNARY

template <size_t kIndex> using Placeholder = Expression<Argument<kIndex>>;

}  // namespace detail::expressions

namespace placeholders {
#define WARPLOOM_PLACEHOLDER(number) constexpr detail::expressions::Placeholder<number - 1> _##number{};
WARPLOOM_PLACEHOLDER(1) WARPLOOM_PLACEHOLDER(2) WARPLOOM_PLACEHOLDER(3) WARPLOOM_PLACEHOLDER(4) WARPLOOM_PLACEHOLDER(5)
WARPLOOM_PLACEHOLDER(6) WARPLOOM_PLACEHOLDER(7) WARPLOOM_PLACEHOLDER(8) WARPLOOM_PLACEHOLDER(9) WARPLOOM_PLACEHOLDER(10)
#undef WARPLOOM_PLACEHOLDER
}  // namespace placeholders

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES
