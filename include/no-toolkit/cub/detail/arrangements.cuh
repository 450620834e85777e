// How a team's threads hold a tile: each arrangement gives the place of a thread's item `k`.
#pragma once

#include "teams.cuh"

namespace cub::detail {

template <int N> struct Blocked {
  static WARPLOOM_DEVICE int place(int thread, int k) { return thread * N + k; }
};
template <int kThreads> struct Striped {
  static WARPLOOM_DEVICE int place(int thread, int k) { return k * kThreads + thread; }
};
template <int N, int kLanes = 32> struct WarpStriped {
  static WARPLOOM_DEVICE int place(unsigned thread, int k) { return thread / kLanes * kLanes * N + k * kLanes + thread % kLanes; }
};

// In the place of a number of valid items.
struct All {};
WARPLOOM_DEVICE bool operator<(int, All) { return true; }

// Calls `visit(k, place)` for each of a thread's valid items.
template <class Arrangement, int N, class Valid, class Visit> WARPLOOM_DEVICE void forEachPlace(int thread, Valid valid, Visit visit) {
  WARPLOOM_EACH(k, N) {
    if (const int place = Arrangement::place(thread, k); place < valid) visit(k, place);
  }
}

template <class Arrangement, class In, class T, int N, class Valid> WARPLOOM_DEVICE void load(int thread, In in, T (&items)[N], Valid valid) {
  forEachPlace<Arrangement, N>(thread, valid, [&](int k, int place) { items[k] = in[place]; });
}

template <class Arrangement, class Out, class T, int N, class Valid> WARPLOOM_DEVICE void store(int thread, Out out, T (&items)[N], Valid valid) {
  forEachPlace<Arrangement, N>(thread, valid, [&](int k, int place) { out[place] = items[k]; });
}

template <class T, int N, class Value> WARPLOOM_DEVICE void fill(T (&items)[N], const Value &value) { WARPLOOM_EACH(k, N) items[k] = value; }

// Changes the arrangement of the valid items, through shared memory. `peers` are the threads that trade with this one.
template <class From, class To, class Storage, class Peers, class T, class U, int N, class Valid = All>
WARPLOOM_DEVICE void rearrange(Storage &slots, int thread, const Peers &peers, T (&in)[N], U (&out)[N], Valid valid = {}) {
  forEachPlace<From, N>(thread, valid, [&](int k, int place) { slots.set(place, in[k]); });
  peers.sync();
  forEachPlace<To, N>(thread, valid, [&](int k, int place) { out[k] = slots.get(place); });
}

// Moves each item for which `isMoved(k)` holds to its rank.
template <class To, class Storage, class Team, class T, class U, int N, class Rank, class IsMoved>
WARPLOOM_DEVICE void scatter(Storage &slots, const Team &team, T (&in)[N], U (&out)[N], Rank (&ranks)[N], IsMoved isMoved) {
  WARPLOOM_EACH(k, N) {
    if (isMoved(k)) slots.set(ranks[k], in[k]);
  }
  team.sync();
  WARPLOOM_EACH(k, N) out[k] = slots.get(To::place(team.thread, k));
}

template <class To, class Storage, class Team, class T, class U, int N, class Rank>
WARPLOOM_DEVICE void scatter(Storage &slots, const Team &team, T (&in)[N], U (&out)[N], Rank (&ranks)[N]) {
  scatter<To>(slots, team, in, out, ranks, [](int) { return true; });
}

// How a tile moves between memory, which threads reach in one arrangement, and their items.
enum class Transfer { blocked, striped, transposed, warpTransposed };

template <Transfer kHow, class T, int N, class Team>
class TileMover : public Collective<Team, std::conditional_t<(kHow >= Transfer::transposed && N > 1), Slots<T, Team::kThreads * N>, NullType>> {
  static constexpr int kThreads = Team::kThreads;
  static constexpr bool kByWarp = kHow == Transfer::warpTransposed && (kThreads % 32 == 0);

public:
  using TileMover::Collective::Collective;

protected:
  using InMemory = std::conditional_t<kHow == Transfer::blocked, Blocked<N>, std::conditional_t<kByWarp, WarpStriped<N>, Striped<kThreads>>>;

  template <class From, class To, class Valid> WARPLOOM_DEVICE void transpose(T (&in)[N], T (&out)[N], Valid valid) {
    const int thread = this->team.thread;
    if constexpr (kHow < Transfer::transposed || N == 1) forEachPlace<InMemory, N>(thread, valid, [&](int k, int) { out[k] = in[k]; });
    else if constexpr (kByWarp) rearrange<From, To>(this->storage, thread, warpOf<kThreads>(thread), in, out, valid);
    else rearrange<From, To>(this->storage, thread, this->team, in, out, valid);
  }
};

template <Transfer kHow, class T, int N, class Team> class Loader : public TileMover<kHow, T, N, Team> {
  using InMemory = typename Loader::TileMover::InMemory;

  template <class In, class Valid> WARPLOOM_DEVICE void loadValid(In in, T (&items)[N], Valid valid) {
    T loaded[N];
    load<InMemory>(this->team.thread, in, loaded, valid);
    this->template transpose<InMemory, Blocked<N>>(loaded, items, valid);
  }

public:
  using Loader::TileMover::TileMover;

  template <class In> WARPLOOM_DEVICE void Load(In in, T (&items)[N]) { loadValid(in, items, All()); }
  template <class In> WARPLOOM_DEVICE void Load(In in, T (&items)[N], int valid) { loadValid(in, items, valid); }
  template <class In, class Default> WARPLOOM_DEVICE void Load(In in, T (&items)[N], int valid, Default otherwise) {
    fill(items, otherwise);
    loadValid(in, items, valid);
  }
};

template <Transfer kHow, class T, int N, class Team> class Storer : public TileMover<kHow, T, N, Team> {
  using InMemory = typename Storer::TileMover::InMemory;

  template <class Out, class Valid> WARPLOOM_DEVICE void storeValid(Out out, T (&items)[N], Valid valid) {
    T stored[N];
    this->template transpose<Blocked<N>, InMemory>(items, stored, valid);
    store<InMemory>(this->team.thread, out, stored, valid);
  }

public:
  using Storer::TileMover::TileMover;

  template <class Out> WARPLOOM_DEVICE void Store(Out out, T (&items)[N]) { storeValid(out, items, All()); }
  template <class Out> WARPLOOM_DEVICE void Store(Out out, T (&items)[N], int valid) { storeValid(out, items, valid); }
};

// What each of the algorithms for loads and stores does, in the order of their enumerations. Time slicing saves shared
// memory, and so does going without.
constexpr Transfer kTransfers[] = {Transfer::blocked,    Transfer::striped,        Transfer::blocked,
                                   Transfer::transposed, Transfer::warpTransposed, Transfer::blocked};

} // namespace cub::detail
