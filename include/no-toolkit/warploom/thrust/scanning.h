// Prefix scans, and the scans and reductions of each run of equal keys.
#pragma once

#include "selecting.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class T, class On, class Load, class Out, class Op> Out scanThrough(On on, Index n, Load load, Out out, Op op) {
  detail::scan<T>(on, n, load, [to = detail::indexed(out)](Index i, const T&, const T& through) mutable { to[i] = through; }, op);
  return detail::after(out, n);
}

template <class On, class Load, class Out, class T, class Op> Out scanBefore(On on, Index n, Load load, Out out, T initial, Op op) {
  const auto store = [=, to = detail::indexed(out)](Index i, const T& before, const T&) mutable {
    T result = before;
    if (i == 0) result = initial;
    to[i] = result;
  };
  detail::scan<T>(on, n, detail::startingFrom(initial, load, op), store, op);
  return detail::after(out, n);
}

template <class On, class In, class Out, class Op = plus<ValueOf<In>>> Out inclusive_scan(On on, In first, In last, Out out, Op op = {}) {
  return detail::scanThrough<ValueOf<In>>(on, detail::lengthOf(first, last), detail::valuesOf(first), out, op);
}
template <class On, class In, class Out, class T, class Op> Out inclusive_scan(On on, In first, In last, Out out, T initial, Op op) {
  return detail::scanThrough<T>(on, detail::lengthOf(first, last), detail::startingFrom(initial, detail::valuesOf(first), op), out, op);
}
template <class On, class In, class Out, class T = ValueOf<In>, class Op = plus<T>>
Out exclusive_scan(On on, In first, In last, Out out, T initial = T(), Op op = {}) {
  return detail::scanBefore(on, detail::lengthOf(first, last), detail::valuesOf(first), out, initial, op);
}

template <class On, class In, class Out, class Transform, class Op> Out transform_inclusive_scan(On on, In first, In last, Out out, Transform transform, Op op) {
  auto load = detail::atIndex(transform, first);
  return detail::scanThrough<decltype(load(0))>(on, detail::lengthOf(first, last), load, out, op);
}
template <class On, class In, class Out, class Transform, class T, class Op>
Out transform_exclusive_scan(On on, In first, In last, Out out, Transform transform, T initial, Op op) {
  return detail::scanBefore(on, detail::lengthOf(first, last), detail::atIndex(transform, first), out, initial, op);
}

// A stretch of elements: how many runs start in it, and the total since the last start.
template <class T> struct Runs {
  Index starts;
  T total;
};

template <class T, class Op> struct JoinRuns {
  Op op;
  Runs<T> operator()(Runs<T> left, Runs<T> right) {
    if (right.starts == 0) right.total = op(left.total, right.total);
    return {left.starts + right.starts, right.total};
  }
};

// Scans `load(i, startsRun)` within each run. The keys are read before anything is stored, so they may be overwritten.
template <class T, class On, class Keys, class Equal, class Load, class Store, class Op>
void scanRuns(On on, Keys keys, Index n, Equal equal, Load load, Store store, Op op) {
  const Temporary<On, Index> starts(on, n);
  detail::produce(on, n, starts.items, detail::startsOfRuns<ValueOf<Keys>>(detail::indexed(keys), equal));
  const auto loadRun = [=, starts = starts.items](Index i) mutable { return Runs<T>{starts[i], load(i, starts[i] != 0)}; };
  detail::scan<Runs<T>>(on, n, loadRun, store, JoinRuns<T, Op>{op});
}

template <class On, class Keys, class Values, class Out, class Equal = equal_to<ValueOf<Keys>>, class Op = plus<ValueOf<Values>>>
Out inclusive_scan_by_key(On on, Keys first, Keys last, Values values, Out out, Equal equal = {}, Op op = {}) {
  using T = ValueOf<Values>;
  const Index n = detail::lengthOf(first, last);
  const auto load = [items = detail::indexed(values)](Index i, bool) mutable -> T { return items[i]; };
  const auto store = [to = detail::indexed(out)](Index i, const Runs<T>&, const Runs<T>& through) mutable { to[i] = through.total; };
  detail::scanRuns<T>(on, first, n, equal, load, store, op);
  return detail::after(out, n);
}

template <class On, class Keys, class Values, class Out, class T = ValueOf<Values>, class Equal = equal_to<ValueOf<Keys>>, class Op = plus<T>>
Out exclusive_scan_by_key(On on, Keys first, Keys last, Values values, Out out, T initial = T(), Equal equal = {}, Op op = {}) {
  const Index n = detail::lengthOf(first, last);
  const auto load = [=, valueAt = detail::valuesOf(values)](Index i, bool startsRun) mutable -> T {
    T item = static_cast<T>(valueAt(i));
    if (startsRun) item = op(initial, item);
    return item;
  };
  const auto store = [=, to = detail::indexed(out)](Index i, const Runs<T>& before, const Runs<T>& through) mutable {
    T result = before.total;
    if (i == 0 || before.starts != through.starts) result = initial;
    to[i] = result;
  };
  detail::scanRuns<T>(on, first, n, equal, load, store, op);
  return detail::after(out, n);
}

template <class On, class Keys, class Values, class KeysOut, class ValuesOut, class Equal = equal_to<ValueOf<Keys>>, class Op = plus<ValueOf<Values>>>
pair<KeysOut, ValuesOut> reduce_by_key(On on, Keys first, Keys last, Values values, KeysOut keysOut, ValuesOut valuesOut, Equal equal = {}, Op op = {}) {
  using T = ValueOf<Values>;
  const Index n = detail::lengthOf(first, last);
  if (n == 0) return {keysOut, valuesOut};
  const Input<On, Keys, KeysOut> keyInput(on, first, n, keysOut);
  const Input<On, Values, ValuesOut> valueInput(on, values, n, valuesOut);
  const Temporary<On, Index> count(on, 1);
  const auto load = [startsRun = detail::startsOfRuns<ValueOf<Keys>>(keyInput.items, equal), items = valueInput.items](Index i) mutable {
    return Runs<T>{startsRun(i), static_cast<T>(items[i])};
  };
  const auto store = [n, keys = keyInput.items, toKeys = detail::indexed(keysOut), toTotals = detail::indexed(valuesOut),
                      toCount = count.items](Index i, const Runs<T>& before, const Runs<T>& through) mutable {
    if (i == 0 || before.starts != through.starts) {
      toKeys[through.starts - 1] = keys[i];
      if (i > 0) toTotals[before.starts - 1] = before.total;
    }
    if (i == n - 1) toTotals[through.starts - 1] = through.total, *toCount = through.starts;
  };
  detail::scan<Runs<T>>(on, n, load, store, JoinRuns<T, Op>{op});
  const Index runs = kIsSerial<On> ? *count.items : detail::readFromDevice(count.items);
  return {detail::after(keysOut, runs), detail::after(valuesOut, runs)};
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(inclusive_scan) WARPLOOM_ALGORITHM(exclusive_scan)
WARPLOOM_ALGORITHM(transform_inclusive_scan) WARPLOOM_ALGORITHM(transform_exclusive_scan)
WARPLOOM_ALGORITHM(inclusive_scan_by_key) WARPLOOM_ALGORITHM(exclusive_scan_by_key) WARPLOOM_ALGORITHM(reduce_by_key)

}  // namespace thrust
