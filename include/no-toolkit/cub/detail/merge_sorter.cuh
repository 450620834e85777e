// A stable comparison sort of a team's tile: each thread sorts its run, and runs are merged in pairs.
#pragma once

#include "../thread/thread_search.cuh"
#include "arrangements.cuh"

namespace cub::detail {

template <class Key, class Value, int kSize> struct MergeStorage {
  union {
    Slots<Key, kSize> keys;
    std::conditional_t<std::is_same_v<Value, NullType>, NullType, Slots<Value, kSize>> values;
  };
};

template <class Key, class Value, int N, class Team> class MergeSorter : public Collective<Team, MergeStorage<Key, Value, Team::kThreads * N>> {
  static constexpr int kSize = Team::kThreads * N;

  template <class T> static WARPLOOM_DEVICE void trade(T &a, T &b) {
    const T first = a;
    a = b;
    b = first;
  }

  // Takes this thread's run of the merge of two sorted stretches of `width` items, and notes where each item was.
  template <class Less> WARPLOOM_DEVICE void merge(Key (&keys)[N], int (&sources)[N], Less &less, int width, int valid) {
    auto &tile = this->storage.keys;
    const int first = this->team.thread * N;
    if (first >= valid) return;
    const int start = first / (2 * width) * 2 * width, middle = min(start + width, valid), end = min(middle + width, valid);
    int left = partitionPoint(max(start, first - (end - middle)), min(first, middle),
                              [&](int at) { return !less(tile.get(middle + first - at - 1), tile.get(at)); });
    int right = middle + first - left;
    WARPLOOM_EACH(k, N) {
      if (first + k >= valid) break;
      const bool takesRight = left == middle || (right < end && less(tile.get(right), tile.get(left)));
      sources[k] = takesRight ? right++ : left++;
      keys[k] = tile.get(sources[k]);
    }
  }

  template <class Values, class Less> WARPLOOM_DEVICE void sort(Key (&keys)[N], Values &&values, Less less, int valid) {
    constexpr bool hasValues = std::is_array_v<std::remove_reference_t<Values>> && !std::is_same_v<Value, NullType>;
    const int thread = this->team.thread, first = thread * N;
    WARPLOOM_EACH(round, N) {
      WARPLOOM_EACH(k, N - 1) {
        if ((k + round) % 2 != 0 || first + k + 1 >= valid || !less(keys[k + 1], keys[k])) continue;
        trade(keys[k], keys[k + 1]);
        if constexpr (hasValues) trade(values[k], values[k + 1]);
      }
    }
#pragma unroll 1
    for (int width = N; width < kSize; width *= 2) {
      int sources[N] = {};
      publish(this->storage.keys, keys);
      merge(keys, sources, less, width, valid);
      if constexpr (hasValues) {
        publish(this->storage.values, values);
        forEachPlace<Blocked<N>, N>(thread, valid, [&](int k, int) { values[k] = this->storage.values.get(sources[k]); });
      }
    }
  }

  template <class Storage, class T> WARPLOOM_DEVICE void publish(Storage &slots, T (&items)[N]) {
    this->team.sync();
    WARPLOOM_EACH(k, N) slots.set(this->team.thread * N + k, items[k]);
    this->team.sync();
  }

  template <class Values, class Less> WARPLOOM_DEVICE void sortValid(Key (&keys)[N], Values &&values, Less less, int valid, const Key &otherwise) {
    WARPLOOM_EACH(k, N) {
      if (this->team.thread * N + k >= valid) keys[k] = otherwise;
    }
    sort(keys, values, less, min(valid, kSize));
  }

public:
  using MergeSorter::Collective::Collective;

#define WARPLOOM_SORTS(Name) \
  template <class Less> WARPLOOM_DEVICE void Name(Key (&keys)[N], Less less) { sort(keys, NullType(), less, kSize); } \
  template <class Less> WARPLOOM_DEVICE void Name(Key (&keys)[N], Value (&values)[N], Less less) { sort(keys, values, less, kSize); } \
  template <class Less> WARPLOOM_DEVICE void Name(Key (&keys)[N], Less less, int valid, Key otherwise) { \
    sortValid(keys, NullType(), less, valid, otherwise); \
  } \
  template <class Less> WARPLOOM_DEVICE void Name(Key (&keys)[N], Value (&values)[N], Less less, int valid, Key otherwise) { \
    sortValid(keys, values, less, valid, otherwise); \
  }
  WARPLOOM_SORTS(Sort)
  WARPLOOM_SORTS(StableSort)
#undef WARPLOOM_SORTS
};

} // namespace cub::detail
