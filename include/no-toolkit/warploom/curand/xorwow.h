// Marsaglia's xorwow: a xorshift of five words plus a Weyl sequence. Subsequences start 2^67 draws apart.
#pragma once

#include "../../cuda_runtime.h"

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __warploom {

#ifdef __CUDA_ARCH__
#define WARPLOOM_TABLE static __device__ const
#else
#define WARPLOOM_TABLE static const
#endif
#include "xorwow_jumps.h"
#undef WARPLOOM_TABLE

constexpr unsigned XORWOW_WEYL_STEP = 362437;

WARPLOOM_BOTH void xorshift(unsigned (&v)[5]) {
  const unsigned mixed = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ mixed ^ mixed << 1;
}

// Each digit of the count names a polynomial in the step, so its jump is a sum of some of the next 160 states.
WARPLOOM_BOTH void xorwowJump(unsigned (&state)[5], unsigned long long count, const unsigned* jumps) {
  unsigned v[5] = {state[0], state[1], state[2], state[3], state[4]};
#pragma nounroll
  for (unsigned place = 0; count != 0; count >>= 4, place++) {
    const unsigned digit = count & 15;
    if (digit == 0) continue;
    unsigned sum[5] = {};
#pragma nounroll
    for (unsigned word = 0; word < 5; word++) {
      unsigned terms = jumps[(place * 15 + digit - 1) * 5 + word];
#pragma unroll 8
      for (int bit = 0; bit < 32; bit++, terms >>= 1) {
        for (int i = 0; i < 5; i++) sum[i] ^= v[i] & -(terms & 1);
        xorshift(v);
      }
    }
    for (int i = 0; i < 5; i++) v[i] = sum[i];
  }
  for (int i = 0; i < 5; i++) state[i] = v[i];
}

}  // namespace __warploom

WARPLOOM_BOTH unsigned curand(curandStateXORWOW_t* state) {
  __warploom::xorshift(state->v);
  state->d += __warploom::XORWOW_WEYL_STEP;
  return state->v[4] + state->d;
}

WARPLOOM_BOTH void skipahead(unsigned long long draws, curandStateXORWOW_t* state) {
  // A few steps cost less than a jump.
  const unsigned steps = draws & 255;
#pragma nounroll
  for (unsigned i = 0; i < steps; i++) __warploom::xorshift(state->v);
  __warploom::xorwowJump(state->v, draws - steps, __warploom::xorwowStepJumps);
  state->d += __warploom::XORWOW_WEYL_STEP * (unsigned)draws;
}

// The Weyl sequence has a period of 2^32, so it stays where it is.
WARPLOOM_BOTH void skipahead_sequence(unsigned long long subsequences, curandStateXORWOW_t* state) {
  __warploom::xorwowJump(state->v, subsequences, __warploom::xorwowSubsequenceJumps);
}

WARPLOOM_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStateXORWOW_t* state) {
  const unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u;
  const unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  curandStateXORWOW_t seeded = {
      6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, 0, 0, 0, 0};
  skipahead_sequence(subsequence, &seeded);
  skipahead(offset, &seeded);
  *state = seeded;
}
