#include "numbers.cuh"
#include <warploom/algorithms/by_key.cuh>

// Keys of one or two words, compared and copied by their bits.
struct Keys {
  struct Key {
    u32 first, last;
  };
  using value_type = Key;
  struct Reference {
    u32 *first, *last;
    __device__ __forceinline__ operator Key() const { return {*first, *last}; }
    __device__ __forceinline__ void operator=(Key key) const { *first = key.first, *last = key.last; }
  };

  u32 *words;
  u32 width;
  __device__ __forceinline__ Reference operator[](u32 i) const { return {&words[i * width], &words[i * width + width - 1]}; }
};

struct Same {
  __device__ __forceinline__ bool operator()(Keys::Key a, Keys::Key b) const { return (a.first == b.first) & (a.last == b.last); }
};

#define KERNELS(name, T, Op) \
  KERNEL(Tile<Runs<T>>::kThreads) reduce_##name(Keys keys, const T *values, Totals<Runs<T>> out, u32 n, Op op) { \
    reduceTile<Runs<T>>(LoadRuns<T, Keys, const T *, Same>{keys, values}, out, n, JoinRuns<T, Op>{op}); \
  } \
  KERNEL(Tile<Runs<T>>::kThreads) reduce_totals_##name(Totals<Runs<T>> in, Totals<Runs<T>> out, u32 n, Op op) { \
    reduceTile<Runs<T>>(in, out, n, JoinRuns<T, Op>{op}); \
  } \
  KERNEL(Tile<Runs<T>>::kThreads) scan_totals_##name(Totals<Runs<T>> level, u32 n, Op op, const Cell<Runs<T>> *carries) { \
    scanTile<Runs<T>>(level, level, n, JoinRuns<T, Op>{op}, carries); \
  } \
  KERNEL(Tile<Runs<T>>::kThreads) scan_##name(Keys keys, const T *values, u32 *keysOut, T *valuesOut, u32 *count, u32 n, Op op, \
                                              const Cell<Runs<T>> *carries) { \
    const StoreRuns<T, Keys, Keys, T *, u32 *> store{keys, {keysOut, keys.width}, valuesOut, count, n - 1}; \
    scanTile<Runs<T>>(LoadRuns<T, Keys, const T *, Same>{keys, values}, store, n, JoinRuns<T, Op>{op}, carries); \
  }
FOR_EACH_OPERATOR(KERNELS)
