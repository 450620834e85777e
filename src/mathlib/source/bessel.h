// Bessel functions. `order` is 0 or 1.
#pragma once
#include "exponentials.h"
#include "trigonometry.h"

#define BY_ORDER(before, after, x) (order ? before##1##after(x) : before##0##after(x))

// From 8 on, J and Y are one decaying wave, a quarter of a turn apart.
SHARED T wave(T a, int order, int quarters_behind) {
  if (is_infinite(a)) return 0;
  T inverse = 1 / a, z = inverse * inverse;
  Angle<T> angle = radians(a);
  angle.quarters -= order + quarters_behind;
  T s = sine(angle), c = cosine(angle);
  T sum = fma(BY_ORDER(wave, _cos, z), c + s, BY_ORDER(wave, _sin, z) * inverse * (c - s));
  return sum * inverse_root_pi<T>.hi / sqrt(a);
}

GENERIC T j_near(T a, int order) { return order ? a * j1_near(a * a) : a * a == 0 ? 1 : j0_near(a * a); }

SHARED T bessel_j(T x, int order) {
  T a = abs(x), result = a < 4 ? j_near(a, order) : a < 8 ? BY_ORDER(j, _middle, a) : wave(a, order, 0);
  return order && sign_of(x) ? -result : result;
}

SHARED T bessel_y(T x, int order) {
  if (x == 0) return -infinity<T>;
  if (x >= 4) return x < 8 ? BY_ORDER(y, _middle, x) : wave(x, order, 1);
  T singular = log(x) * j_near(x, order);
  return fma(two_over_pi<T>.hi, order ? singular - 1 / x : singular, order ? x * y1_near(x * x) : y0_near(x * x));
}

// Climbs from orders 0 and 1, which is stable for Y, and for J below the argument.
template <class T, class First> INLINE T climb(int n, T x, First first) {
  T previous = 0, current = 0;
  ROLLED for (int k = 0; k <= n && !is_infinite(current); ++k) {
    T next = k < 2 ? first(x, k) : fma(T(2 * k - 2) / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

GENERIC T yn(int n, T x) { return n < 0 ? not_a_number<T> : climb(n, x, bessel_y<T>); }

GENERIC T jn(int n, T x) {
  if (n < 0) return not_a_number<T>;
  bool climbs = n < 2 || !(abs(x) < n);
  // Otherwise the ratios J(k) / J(k - 1) come from a continued fraction, and lead down to order 0 or 1.
  T ratio = 0, product = 1;
  if (!climbs) {
    ROLLED for (int k = n + 8 + int(sqrt(T(n)) * 8); k > 0; --k) {
      ratio = x / fma(-x, ratio, 2 * T(k));
      if (k <= n && k > 1) product *= ratio;
    }
  }
  bool from_zero = !climbs && abs(ratio) < 1;
  return climb(climbs ? n : !from_zero, x, bessel_j<T>) * (from_zero ? ratio * product : product);
}

GENERIC T bessel_i(T x, int order) {
  T a = abs(x), result;
  if (a < 8) result = order ? a * i1_near(a * a) : i0_near(a * a);
  else result = is_finite(a) ? exponential(a, T(0)).times(BY_ORDER(i, _far, 1 / a) / sqrt(fmin(a, 1000))) : a;
  return order ? with_sign(result, x) : result;
}
