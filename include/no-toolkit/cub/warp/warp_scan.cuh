// Scans within a warp. An aggregate is the total of the inputs, without any initial value.
#pragma once

#include "../detail/teams.cuh"

namespace cub {

template <class T, int kLanes = 32, int = 0> struct WarpScan : detail::Collective<detail::Warp<kLanes>, NullType> {
  using WarpScan::Collective::Collective;

  WARPLOOM_DEVICE T Broadcast(T input, unsigned lane) { return this->team.from(lane, input); }

  template <class Op> WARPLOOM_DEVICE void InclusiveScan(T input, T &output, Op op) { output = this->team.inclusiveScan(input, op); }
  template <class Op> WARPLOOM_DEVICE void InclusiveScan(T input, T &output, Op op, T &aggregate) {
    InclusiveScan(input, output, op);
    aggregate = Broadcast(output, kLanes - 1);
  }
  template <class Op> WARPLOOM_DEVICE void InclusiveScan(T input, T &output, T initial, Op op) {
    output = op(initial, this->team.inclusiveScan(input, op));
  }
  template <class Op> WARPLOOM_DEVICE void InclusiveScan(T input, T &output, T initial, Op op, T &aggregate) {
    InclusiveScan(input, input, op, aggregate);
    output = op(initial, input);
  }

  // Without an initial value, the first lane's exclusive result is undefined.
  template <class Op> WARPLOOM_DEVICE void ExclusiveScan(T input, T &output, Op op) { Scan(input, input, output, op); }
  template <class Op> WARPLOOM_DEVICE void ExclusiveScan(T input, T &output, T initial, Op op) { Scan(input, input, output, initial, op); }
  template <class Op> WARPLOOM_DEVICE void ExclusiveScan(T input, T &output, Op op, T &aggregate) {
    Scan(input, input, output, op);
    aggregate = Broadcast(input, kLanes - 1);
  }
  template <class Op> WARPLOOM_DEVICE void ExclusiveScan(T input, T &output, T initial, Op op, T &aggregate) {
    InclusiveScan(input, input, initial, op, aggregate);
    output = shifted(input, initial);
  }

  template <class Op> WARPLOOM_DEVICE void Scan(T input, T &inclusive, T &exclusive, Op op) {
    InclusiveScan(input, inclusive, op);
    exclusive = this->team.fromBelow(1, inclusive);
  }
  template <class Op> WARPLOOM_DEVICE void Scan(T input, T &inclusive, T &exclusive, T initial, Op op) {
    inclusive = op(initial, this->team.inclusiveScan(input, op));
    exclusive = shifted(inclusive, initial);
  }

  WARPLOOM_DEVICE void InclusiveSum(T input, T &output) { InclusiveScan(input, output, Sum()); }
  WARPLOOM_DEVICE void InclusiveSum(T input, T &output, T &aggregate) { InclusiveScan(input, output, Sum(), aggregate); }
  WARPLOOM_DEVICE void ExclusiveSum(T input, T &output) { ExclusiveScan(input, output, T{}, Sum()); }
  WARPLOOM_DEVICE void ExclusiveSum(T input, T &output, T &aggregate) { ExclusiveScan(input, output, T{}, Sum(), aggregate); }

private:
  WARPLOOM_DEVICE T shifted(const T &inclusive, const T &first) {
    const T below = this->team.fromBelow(1, inclusive);
    return this->team.thread == 0 ? first : below;
  }
};

} // namespace cub
