// What makes an iterator of a class that computes its items from their index.
#pragma once

#include <iterator>
#include <warploom/algorithms/common.cuh>

#include "../util_type.cuh"

namespace cub::detail {

// `Self` has `at(index)`.
template <class Self, class Value, class Offset, class Reference = Value> struct Indexed {
  using self_type = Self;
  using value_type = Value;
  using difference_type = Offset;
  using pointer = Value *;
  using reference = Reference;
  using iterator_category = std::random_access_iterator_tag;

  Offset index = 0;

  WARPLOOM_BOTH Reference operator[](Offset n) const { return static_cast<const Self &>(*this).at(index + n); }
  WARPLOOM_BOTH Reference operator*() const { return (*this)[0]; }

  WARPLOOM_BOTH Self &operator+=(Offset n) { return index += n, static_cast<Self &>(*this); }
  WARPLOOM_BOTH Self &operator-=(Offset n) { return *this += -n; }
  WARPLOOM_BOTH Self &operator++() { return *this += 1; }
  WARPLOOM_BOTH Self &operator--() { return *this -= 1; }
  WARPLOOM_BOTH Self operator++(int) { return ++*this - 1; }
  WARPLOOM_BOTH Self operator--(int) { return --*this + 1; }
  WARPLOOM_BOTH Self operator+(Offset n) const { return Self(static_cast<const Self &>(*this)) += n; }
  WARPLOOM_BOTH Self operator-(Offset n) const { return *this + -n; }

  // `Self` has `origin()` too, so that iterators that were made from different starts can be compared.
  WARPLOOM_BOTH Offset operator-(const Indexed &other) const {
    return Offset(static_cast<const Self &>(*this).origin() - static_cast<const Self &>(other).origin()) + index - other.index;
  }
  WARPLOOM_BOTH bool operator==(const Indexed &other) const { return *this - other == 0; }
  WARPLOOM_BOTH bool operator!=(const Indexed &other) const { return *this - other != 0; }
  WARPLOOM_BOTH bool operator<(const Indexed &other) const { return *this - other < 0; }
};

} // namespace cub::detail
