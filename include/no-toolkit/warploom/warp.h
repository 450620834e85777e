// Votes, shuffles, matches and reductions within a warp.
#pragma once

namespace __warploom {

enum class Shuffle { index, up, down, butterfly };

// Shuffles any value, a word at a time.
template <Shuffle kind, typename T>
WARPLOOM_DEVICE T shuffle(unsigned mask, T value, int lane, int width) {
  constexpr int count = (sizeof(T) + 3) / 4;
  const int bounds = (32 - width) << 8 | (kind == Shuffle::up ? 0 : 31);
  int words[count] = {};
  __builtin_memcpy(words, (const void*)&value, sizeof value);
#pragma unroll
  for (int& word : words) {
    word = kind == Shuffle::index  ? __nvvm_shfl_sync_idx_i32(mask, word, lane, bounds)
           : kind == Shuffle::up   ? __nvvm_shfl_sync_up_i32(mask, word, lane, bounds)
           : kind == Shuffle::down ? __nvvm_shfl_sync_down_i32(mask, word, lane, bounds)
                                   : __nvvm_shfl_sync_bfly_i32(mask, word, lane, bounds);
  }
  __builtin_memcpy((void*)&value, words, sizeof value);
  return value;
}

}  // namespace __warploom

WARPLOOM_DEVICE unsigned __activemask() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

WARPLOOM_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
WARPLOOM_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
WARPLOOM_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
WARPLOOM_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
WARPLOOM_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }

// The forms from before Volta take no mask.
WARPLOOM_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
WARPLOOM_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
WARPLOOM_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }

#define WARPLOOM_SHUFFLE(T, name, kind, Lane) \
  WARPLOOM_DEVICE T name##_sync(unsigned mask, T value, Lane lane, int width = 32) { \
    return __warploom::shuffle<__warploom::Shuffle::kind>(mask, value, lane, width); \
  } \
  template <typename = void> \
  WARPLOOM_DEVICE T name(T value, Lane lane, int width = 32) { return name##_sync(__activemask(), value, lane, width); }
#define WARPLOOM_SHUFFLES(T) \
  WARPLOOM_SHUFFLE(T, __shfl, index, int) \
  WARPLOOM_SHUFFLE(T, __shfl_up, up, unsigned) \
  WARPLOOM_SHUFFLE(T, __shfl_down, down, unsigned) \
  WARPLOOM_SHUFFLE(T, __shfl_xor, butterfly, int)

#define WARPLOOM_WARP_FUNCTIONS(T, Bits, bits, constraint) \
  WARPLOOM_SHUFFLES(T) \
  WARPLOOM_DEVICE unsigned __match_any_sync(unsigned mask, T value) { \
    asm volatile("match.any.sync." bits " %0, %1, %0;" : "+r"(mask) : constraint(__builtin_bit_cast(Bits, value))); \
    return mask; \
  } \
  WARPLOOM_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* isSame) { \
    asm volatile("match.all.sync." bits " %0, %1, %0;" : "+r"(mask) : constraint(__builtin_bit_cast(Bits, value))); \
    *isSame = mask != 0; \
    return mask; \
  }
WARPLOOM_WARP_FUNCTIONS(int, int, "b32", "r")
WARPLOOM_WARP_FUNCTIONS(unsigned, int, "b32", "r")
WARPLOOM_WARP_FUNCTIONS(float, int, "b32", "r")
WARPLOOM_WARP_FUNCTIONS(long long, long long, "b64", "l")
WARPLOOM_WARP_FUNCTIONS(unsigned long long, long long, "b64", "l")
WARPLOOM_WARP_FUNCTIONS(double, long long, "b64", "l")
#ifdef __LP64__
WARPLOOM_WARP_FUNCTIONS(long, long long, "b64", "l")
WARPLOOM_WARP_FUNCTIONS(unsigned long, long long, "b64", "l")
#else
WARPLOOM_WARP_FUNCTIONS(long, int, "b32", "r")
WARPLOOM_WARP_FUNCTIONS(unsigned long, int, "b32", "r")
#endif
#undef WARPLOOM_WARP_FUNCTIONS

#define WARPLOOM_REDUCE(operation, T, type) \
  WARPLOOM_DEVICE T __reduce_##operation##_sync(unsigned mask, T value) { \
    asm volatile("redux.sync." #operation "." type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value; \
  }
WARPLOOM_REDUCE(add, int, "s32") WARPLOOM_REDUCE(add, unsigned, "u32")
WARPLOOM_REDUCE(min, int, "s32") WARPLOOM_REDUCE(min, unsigned, "u32")
WARPLOOM_REDUCE(max, int, "s32") WARPLOOM_REDUCE(max, unsigned, "u32")
WARPLOOM_REDUCE(and, unsigned, "b32") WARPLOOM_REDUCE(or, unsigned, "b32") WARPLOOM_REDUCE(xor, unsigned, "b32")
#undef WARPLOOM_REDUCE
