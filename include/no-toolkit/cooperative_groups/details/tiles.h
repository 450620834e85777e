// The parts of a block: any lanes of a warp, tiles within a warp, and tiles of several warps.
#pragma once

#include "groups.h"

namespace cooperative_groups {
namespace details {

using __warploom::Shuffle;

// Room for a value whose type may have a constructor.
template <typename T>
struct alignas(T) Bytes { unsigned char bytes[sizeof(T)]; };

// Which of its parent's parts a group is.
class Part {
 public:
  WARPLOOM_DEVICE Part(unsigned rank, unsigned count) : rank_(rank), count_(count) {}
  WARPLOOM_DEVICE unsigned meta_group_rank() const { return rank_; }
  WARPLOOM_DEVICE unsigned meta_group_size() const { return count_; }

 private:
  unsigned rank_, count_;
};

// The votes of a group within a warp. Group::by_rank turns a mask of lanes into one of ranks.
template <typename Group>
class Lanes : public thread_group, public Part {
 public:
  WARPLOOM_DEVICE Lanes(unsigned lanes, Part part) : thread_group(Kind::lanes, lanes), Part(part) {}

  WARPLOOM_DEVICE void sync() const { __syncwarp(mask()); }
  WARPLOOM_DEVICE int any(int predicate) const { return __any_sync(mask(), predicate); }
  WARPLOOM_DEVICE int all(int predicate) const { return __all_sync(mask(), predicate); }
  WARPLOOM_DEVICE unsigned ballot(int predicate) const { return self().by_rank(__ballot_sync(mask(), predicate) & mask()); }
  template <typename T>
  WARPLOOM_DEVICE unsigned match_any(T value) const { return self().by_rank(__match_any_sync(mask(), value)); }
  template <typename T>
  WARPLOOM_DEVICE unsigned match_all(T value, int& isSame) const { return self().by_rank(__match_all_sync(mask(), value, &isSame)); }

 private:
  WARPLOOM_DEVICE const Group& self() const { return *static_cast<const Group*>(this); }
  WARPLOOM_DEVICE unsigned mask() const { return self().lanes(); }
};

template <unsigned threads>
class WarpTile : public Lanes<WarpTile<threads>> {
 public:
  WARPLOOM_DEVICE WarpTile(Part part) : Lanes<WarpTile>(lanes(), part) {}

  static WARPLOOM_DEVICE unsigned thread_rank() { return rank_in_block() % threads; }
  static WARPLOOM_BOTH constexpr unsigned num_threads() { return threads; }
  static WARPLOOM_BOTH constexpr unsigned size() { return threads; }

  template <typename T> WARPLOOM_DEVICE T shfl(T value, int rank) const { return shuffle<Shuffle::index>(value, rank); }
  template <typename T> WARPLOOM_DEVICE T shfl_up(T value, unsigned delta) const { return shuffle<Shuffle::up>(value, delta); }
  template <typename T> WARPLOOM_DEVICE T shfl_down(T value, unsigned delta) const { return shuffle<Shuffle::down>(value, delta); }
  template <typename T> WARPLOOM_DEVICE T shfl_xor(T value, unsigned bits) const { return shuffle<Shuffle::butterfly>(value, bits); }

  static WARPLOOM_DEVICE unsigned lanes() { return 0xffffffff >> (32 - threads) << first_lane(); }
  static WARPLOOM_DEVICE unsigned by_rank(unsigned lanes) { return lanes >> first_lane(); }

 private:
  static WARPLOOM_DEVICE unsigned first_lane() { return threads == 32 ? 0 : lane() & -threads; }
  template <Shuffle kind, typename T>
  static WARPLOOM_DEVICE T shuffle(T value, int lane) { return __warploom::shuffle<kind>(lanes(), value, lane, threads); }
};

// These meet at a counter in shared memory, since a block has too few named barriers for all its tiles.
template <unsigned threads>
class WideTile : public Part {
 public:
  static constexpr unsigned warps = threads / 32;

  // Every thread of the parent must come here.
  template <typename Parent>
  WARPLOOM_DEVICE WideTile(Part part, const Parent& parent) : Part(part) {
    parent.sync();
    if (thread_rank() == 0) *counter() = 0;
    parent.sync();
  }

  static WARPLOOM_DEVICE unsigned thread_rank() { return rank_in_block() % threads; }
  static WARPLOOM_BOTH constexpr unsigned num_threads() { return threads; }
  static WARPLOOM_BOTH constexpr unsigned size() { return threads; }

  static WARPLOOM_DEVICE void sync() {
    __syncwarp();
    if (lane() == 0) __warploom::wait<true>(counter(), __warploom::arrive<true>(counter(), thread_rank() == 0, warps));
    __syncwarp();
  }

  template <typename T>
  WARPLOOM_DEVICE T shfl(T value, unsigned rank) const {
    return exchange(value, rank % 32, [=](auto ofWarp) { return ofWarp(rank % threads / 32); });
  }
  WARPLOOM_DEVICE int any(int predicate) const { return fold(__any_sync(0xffffffff, predicate), [](int a, int b) { return a | b; }); }
  WARPLOOM_DEVICE int all(int predicate) const { return !any(!predicate); }

  // One lane of each warp publishes a value. `read` gets a function from a warp's rank to that value.
  template <typename T, typename Read>
  static WARPLOOM_DEVICE T exchange(T value, unsigned publisher, Read read) {
    Bytes<T>* const slots = published<T>() + rank_in_block() / threads * warps;
    if (lane() == publisher) slots[thread_rank() / 32] = __builtin_bit_cast(Bytes<T>, value);
    sync();
    const T result = read([=](unsigned warp) { return __builtin_bit_cast(T, slots[warp]); });
    sync();
    return result;
  }

  // Combines the values that the warps' first lanes hold.
  template <typename T, typename Operation>
  static WARPLOOM_DEVICE T fold(T value, Operation&& operation) {
    return exchange(value, 0, [&](auto ofWarp) {
      T total = ofWarp(0);
      for (unsigned warp = 1; warp < warps; ++warp) total = operation(total, ofWarp(warp));
      return total;
    });
  }

 private:
  static WARPLOOM_DEVICE unsigned* counter() {
    __shared__ unsigned counters[1024 / threads];
    return counters + rank_in_block() / threads;
  }
  template <typename T>
  static WARPLOOM_DEVICE Bytes<T>* published() {
    __shared__ Bytes<T> slots[32];
    return slots;
  }
};

template <unsigned threads>
using Tile = ::std::conditional_t<(threads > 32), WideTile<threads>, WarpTile<threads>>;

}  // namespace details

template <unsigned threads, typename Parent = void>
class thread_block_tile;

template <unsigned threads>
class thread_block_tile<threads, void> : public details::Tile<threads> {
  static_assert(threads > 0 && threads <= 1024 && (threads & (threads - 1)) == 0, "a tile's size is a power of two");

 public:
  WARPLOOM_DEVICE thread_block_tile(const details::Tile<threads>& tile) : details::Tile<threads>(tile) {}
};

template <unsigned threads, typename Parent>
class thread_block_tile : public thread_block_tile<threads> {
 public:
  WARPLOOM_DEVICE explicit thread_block_tile(const details::Tile<threads>& tile) : thread_block_tile<threads>(tile) {}
};

class coalesced_group : public details::Lanes<coalesced_group> {
 public:
  WARPLOOM_DEVICE explicit coalesced_group(unsigned lanes, details::Part part = {0, 1}) : Lanes(lanes, part) {}
  template <unsigned threads>
  WARPLOOM_DEVICE coalesced_group(const details::WarpTile<threads>& tile) : Lanes(tile.lanes(), tile) {}

  WARPLOOM_DEVICE unsigned thread_rank() const { return details::rank_among(lanes()); }
  WARPLOOM_DEVICE unsigned num_threads() const { return __popc(lanes()); }
  WARPLOOM_DEVICE unsigned size() const { return num_threads(); }

  template <typename T>
  WARPLOOM_DEVICE T shfl(T value, unsigned rank) const {
    return __warploom::shuffle<details::Shuffle::index>(lanes(), value, lane_of(rank), 32);
  }
  template <typename T>
  WARPLOOM_DEVICE T shfl_up(T value, unsigned delta) const { return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0)); }
  template <typename T>
  WARPLOOM_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  WARPLOOM_DEVICE unsigned lanes() const { return __lanes; }
  WARPLOOM_DEVICE unsigned lane_of(unsigned rank) const { return lanes() == 0xffffffff ? rank : __fns(lanes(), 0, rank + 1); }
  WARPLOOM_DEVICE unsigned by_rank(unsigned chosen) const {
    if (lanes() == 0xffffffff) return chosen;
    unsigned ranks = 0;
    for (; chosen; chosen &= chosen - 1) ranks |= 1u << __popc(lanes() & ((chosen & -chosen) - 1));
    return ranks;
  }
};

}  // namespace cooperative_groups
