// Shuffles. The host draws the permutation by Fisher and Yates's method, so a seed gives another than it does with NVIDIA's.
#pragma once

#include "random.h"
#include "transforming.h"

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class On, class In, class Out, class Engine> void shuffle_copy(On on, In first, In last, Out out, Engine& engine) {
  const Snapshot<Serial, Index> drawn({}, counting_iterator<Index>(0), detail::lengthOf(first, last));
  // Engines differ in their range, so the caller's only seeds one of 64 bits, whose high half picks each place.
  uint64_t seed = engine();
  seed = seed << 32 ^ engine();
  linear_congruential_engine<uint64_t, 6364136223846793005u, 1442695040888963407u, 0> wide(seed);
  for (Index left = drawn.n; left > 1; --left) thrust::swap(drawn.items[left - 1], drawn.items[(wide() >> 32) * left >> 32]);
  const Snapshot<On, Index> order(on, drawn.items, drawn.n);
  detail::gather(on, order.items, order.items + order.n, first, out);
  detail::wait(on);
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

// Unlike the other algorithms' arguments, an engine is taken by reference.
template <class Policy, class In, class Out, class Engine> void shuffle_copy(const Policy& policy, In first, In last, Out out, Engine&& engine) {
  detail::shuffle_copy(policy.executor(), first, last, out, engine);
}
template <class In, class Out, class Engine> void shuffle_copy(In first, In last, Out out, Engine&& engine) {
  static_assert(!detail::ChoiceFor<In, Out>::kIsMixed, "thrust::shuffle_copy was given both host and device iterators");
  detail::shuffle_copy(typename detail::ChoiceFor<In, Out>::Executor(), first, last, out, engine);
}

template <class Policy, class It, class Engine> void shuffle(const Policy& policy, It first, It last, Engine&& engine) {
  const detail::Snapshot<decltype(policy.executor()), detail::ValueOf<It>> original(policy.executor(), first, detail::lengthOf(first, last));
  thrust::shuffle_copy(policy, original.items, original.items + original.n, first, engine);
}
template <class It, class Engine> void shuffle(It first, It last, Engine&& engine) {
  if constexpr (std::is_same_v<detail::SystemOf<It>, host_system_tag>) thrust::shuffle(host, first, last, engine);
  else thrust::shuffle(device, first, last, engine);
}

}  // namespace thrust
