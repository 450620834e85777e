// CUDA bodies for the tests of warploom/stf.
#include <warploom/stf.cuh>

using stf::hierarchy;
using stf::slice;

// Notes which thread is given each index, and how often. A negative tile asks for the default partitions.
extern "C" __global__ void claim(hierarchy th, int outer, int middle, int inner, slice<int> owner, slice<int> visits) {
  stf::shape shape = owner.shape();
  for (int i : outer < 0 ? th.partition(shape)
                         : th.partition(shape, stf::tiled(outer), stf::tiled(middle), stf::tiled(inner))) {
    owner[i] = th.rank();
    atomicAdd(&visits[i], 1);
  }
}

// For three levels.
extern "C" __global__ void describe(hierarchy th, slice<int> out) {
  int facts[] = {th.rank(0), th.rank(1), th.size(1), th.inner().rank(), th.inner().size(0), th.inner().inner().rank()};
  for (int fact = 0; fact < 6; fact++) out(th.rank(), fact) = facts[fact];
}

// Passes values round a ring of all the threads, and round each team, and keeps a running sum in a register.
extern "C" __global__ void relay(hierarchy th, int steps, slice<int> out) {
  auto team = th.inner();
  int* ring = th.storage<int>();
  int* seats = team.storage<int>();
  int value = th.rank(), sum = 0;
#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    ring[th.rank()] = value;
    seats[team.rank()] = value;
    th.sync();
    value = ring[(th.rank() + 1) % th.size()];
    sum += value * (step + 1) + seats[(team.rank() + 1) % team.size()];
    th.sync();
  }
  out[th.rank()] = sum;
}

// Moves each element one place down at each step, with a sync over the devices and one over each device.
extern "C" __global__ void shift(hierarchy th, int steps, slice<int> x, slice<int> spare) {
  for (int step = 0; step < steps; step++) {
#pragma unroll 1
    for (int i : th.partition(x.shape())) spare[i] = i + 1 < x.size() ? x[i + 1] : -1;
    th.sync<1>();
#pragma unroll 1
    for (int i : th.partition(x.shape(), stf::blocked, stf::cyclic, stf::blocked)) x[i] = spare[i];
    th.sync();
  }
}

extern "C" __global__ void forgetful(hierarchy th, int* out) {
  __shared__ int lost[32];
  lost[threadIdx.x] = th.rank();
  th.sync();
  out[th.rank()] = lost[threadIdx.x ^ 1];
}

// z = 3x + y + c, where x is read at an offset.
extern "C" __global__ void mix(stf::loop loop, int c, int offset, slice<const int> x, slice<const int> y, slice<int> z) {
  loop.for_each([&](int i) { z[i] = 3u * x[min(max(i + offset, 0), x.size() - 1)] + y[i] + c; });
}

extern "C" __global__ void total(stf::loop loop, slice<const int> x, stf::reduction<int, stf::sum> result) {
  unsigned sum = 0;
  loop.for_each([&](int i) { sum += x[i]; });
  result.combine(sum);
}

extern "C" __global__ void coordinates(stf::loop loop, slice<int> out) {
  loop.for_each([&](int i, int j, int k) { out(i, j, k) += 100 * i + 10 * j + k; });
}

struct found {
  int value, index;
};

struct largest {
  template <class T>
  static __device__ T identity() { return {-1, -1}; }
  static __device__ found apply(found a, found b) { return a.value > b.value ? a : b; }
};

extern "C" __global__ void survey(stf::loop loop, const int* x, stf::reduction<int, stf::min> least,
                                  stf::reduction<double, stf::max> most, stf::reduction<unsigned, stf::bitwise_xor> bits,
                                  stf::reduction<found, largest> where) {
  int low = least.identity();
  double high = most.identity();
  unsigned parity = bits.identity();
  found best = where.identity();
  loop.for_each([&](int i) {
    low = min(low, x[i]);
    high = fmax(high, -0.5 * x[i]);
    parity ^= x[i];
    best = largest::apply(best, {x[i], i});
  });
  least.combine(low);
  most.combine(high);
  bits.combine(parity);
  where.combine(best);
}

extern "C" __global__ void fail(stf::loop loop, slice<int> out) {
  loop.for_each([&](int i) {
    if (i == 1) __trap();
    out[i] = i;
  });
}
