// Philox4x32-10 of Salmon, Moraes, Dror and Shaw. The seed is the key, and the subsequence is the counter's high half.
#pragma once

#include "../../cuda_runtime.h"

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  // How many words of `output` have been drawn.
  unsigned STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

WARPLOOM_BOTH uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
#pragma unroll
  for (int round = 0; round < 10; round++, key.x += 0x9e3779b9u, key.y += 0xbb67ae85u) {
    constexpr unsigned FIRST = 0xd2511f53u, SECOND = 0xcd9e8d57u;
#ifdef __CUDA_ARCH__
    const unsigned first = __umulhi(FIRST, counter.x), second = __umulhi(SECOND, counter.z);
#else
    const unsigned first = 1ull * FIRST * counter.x >> 32, second = 1ull * SECOND * counter.z >> 32;
#endif
    counter = {second ^ counter.y ^ key.x, SECOND * counter.z, first ^ counter.w ^ key.y, FIRST * counter.x};
  }
  return counter;
}

namespace __warploom {

// Adds a 128-bit count to the counter, and makes its block of four draws.
WARPLOOM_BOTH void philoxAdvance(curandStatePhilox4_32_10_t* state, unsigned long long low, unsigned long long high = 0) {
  uint4& counter = state->ctr;
  const unsigned long long newLow = (1ull * counter.y << 32 | counter.x) + low;
  const unsigned long long newHigh = (1ull * counter.w << 32 | counter.z) + high + (newLow < low);
  counter = {(unsigned)newLow, (unsigned)(newLow >> 32), (unsigned)newHigh, (unsigned)(newHigh >> 32)};
  state->output = curand_Philox4x32_10(counter, state->key);
}

WARPLOOM_BOTH unsigned pickWord(unsigned index, unsigned x, unsigned y, unsigned z, unsigned w) {
  return index == 0 ? x : index == 1 ? y : index == 2 ? z : w;
}

}  // namespace __warploom

WARPLOOM_BOTH unsigned curand(curandStatePhilox4_32_10_t* state) {
  const uint4 block = state->output;
  const unsigned draw = __warploom::pickWord(state->STATE, block.x, block.y, block.z, block.w);
  state->STATE = (state->STATE + 1) % 4;
  if (state->STATE == 0) __warploom::philoxAdvance(state, 1);
  return draw;
}

WARPLOOM_BOTH uint4 curand4(curandStatePhilox4_32_10_t* state) {
  using __warploom::pickWord;
  const uint4 a = state->output;
  __warploom::philoxAdvance(state, 1);
  const uint4 b = state->output;
  const unsigned drawn = state->STATE;
  return {pickWord(drawn, a.x, a.y, a.z, a.w), pickWord(drawn, a.y, a.z, a.w, b.x), pickWord(drawn, a.z, a.w, b.x, b.y),
          pickWord(drawn, a.w, b.x, b.y, b.z)};
}

WARPLOOM_BOTH void skipahead(unsigned long long draws, curandStatePhilox4_32_10_t* state) {
  const unsigned drawn = state->STATE + (unsigned)draws % 4;
  state->STATE = drawn % 4;
  __warploom::philoxAdvance(state, draws / 4 + drawn / 4);
}

WARPLOOM_BOTH void skipahead_sequence(unsigned long long subsequences, curandStatePhilox4_32_10_t* state) {
  __warploom::philoxAdvance(state, 0, subsequences);
}

WARPLOOM_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStatePhilox4_32_10_t* state) {
  *state = {{}, {}, {(unsigned)seed, (unsigned)(seed >> 32)}, (unsigned)offset % 4, 0, 0, 0, 0};
  __warploom::philoxAdvance(state, offset / 4, subsequence);
}
