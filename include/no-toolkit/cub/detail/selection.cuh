// The tests of which items stay.
#pragma once

#include <warploom/algorithms/select.cuh>

#include "device_calls.cuh"

namespace cub::detail {

template <class In, class Test> struct Passes {
  In in;
  Test test;
  WARPLOOM_DEVICE bool operator()(unsigned i) {
    ValueOf<In> item = in[i];
    return test(item);
  }
};
template <class In, class Test> Passes<In, Test> passes(In in, Test test) { return {in, test}; }

template <class In> struct StartsRun {
  In in;
  WARPLOOM_DEVICE bool operator()(unsigned i) { return i == 0 || !(ValueOf<In>(in[i - 1]) == ValueOf<In>(in[i])); }
};

} // namespace cub::detail
