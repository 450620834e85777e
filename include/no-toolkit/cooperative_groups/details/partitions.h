// The functions that make smaller groups.
#pragma once

#include "tiles.h"

namespace cooperative_groups {
namespace details {

template <typename Parent>
WARPLOOM_DEVICE Part part_of(const Parent& parent, unsigned threads) {
  return {(unsigned)parent.thread_rank() / threads, ((unsigned)parent.size() + threads - 1) / threads};
}

}  // namespace details

WARPLOOM_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
WARPLOOM_DEVICE thread_block_tile<1> this_thread() { return details::WarpTile<1>({0, 1}); }

template <unsigned threads, typename Parent>
WARPLOOM_DEVICE thread_block_tile<threads, Parent> tiled_partition(const Parent& parent) {
  const details::Part part = details::part_of(parent, threads);
  if constexpr (threads > 32) return thread_block_tile<threads, Parent>(details::WideTile<threads>(part, parent));
  else return thread_block_tile<threads, Parent>(details::WarpTile<threads>(part));
}

WARPLOOM_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
  if (threads - 1 >= 32 || threads & (threads - 1)) __trap();
  const details::Part part = details::part_of(parent, threads);
  const unsigned first = part.meta_group_rank() * threads, end = first + threads;
  const unsigned below = end < parent.size() ? (1u << parent.lane_of(end)) - 1 : 0xffffffff;
  return coalesced_group(parent.lanes() & below & 0xffffffff << parent.lane_of(first), part);
}

WARPLOOM_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned threads) {
  if (parent.__kind == thread_group::Kind::lanes) return tiled_partition(coalesced_group(parent.__lanes), threads);
  if (threads - 1 >= 32 || threads & (threads - 1)) __trap();
  // The block's last tile may be short.
  const unsigned present = min(threads, details::block_size() - (details::rank_in_block() & -threads));
  return {thread_group::Kind::lanes, 0xffffffff >> (32 - present) << (details::lane() & -threads)};
}

template <typename Label>
WARPLOOM_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  unsigned lanes;
  if constexpr (::std::is_pointer<Label>::value) lanes = __match_any_sync(parent.lanes(), (unsigned long long)label);
  else lanes = __match_any_sync(parent.lanes(), label);
  // The parts are ranked by their first lanes.
  const unsigned firsts = __ballot_sync(parent.lanes(), details::rank_among(lanes) == 0) & parent.lanes();
  return coalesced_group(lanes, {(unsigned)__popc(firsts & ((lanes & -lanes) - 1)), (unsigned)__popc(firsts)});
}

WARPLOOM_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned ayes = __ballot_sync(parent.lanes(), predicate) & parent.lanes();
  const unsigned lanes = predicate ? ayes : parent.lanes() & ~ayes;
  return lanes == parent.lanes() ? coalesced_group(lanes) : coalesced_group(lanes, {predicate, 2});
}

}  // namespace cooperative_groups
