// rand() and random() with the sequence that they have on Linux, where most CUDA programs got their expected results.
// It is an additive lagged Fibonacci generator: each word is the sum of those 31 and 3 places before it.
#include <stdint.h>

enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 310 };

static uint32_t words[LONG_LAG];
// Where the word SHORT_LAG places back lies, or -1 before the first seed.
static int position = -1;

static long next(void) {
  uint32_t word = words[(position + SHORT_LAG) % LONG_LAG] += words[position];
  position = (position + 1) % LONG_LAG;
  return word >> 1;
}

void srandom(unsigned seed) {
  words[0] = seed ? seed : 1;
  for (int i = 1; i < LONG_LAG; i++) {
    int64_t product = 16807 * (int64_t)(int32_t)words[i - 1] % INT32_MAX;
    words[i] = product < 0 ? product + INT32_MAX : product;
  }
  position = 0;
  for (int i = 0; i < DISCARDED; i++) next();
}

long random(void) {
  if (position < 0) srandom(1);
  return next();
}

// Weak, because a program may define one of the two itself.
__attribute__((weak)) void srand(unsigned seed) { srandom(seed); }
__attribute__((weak)) int rand(void) { return random(); }

// Three steps of the C standard's example generator give 11, 10 and 10 bits.
int rand_r(unsigned* state) {
  int result = 0;
  for (int step = 0; step < 3; step++) {
    *state = *state * 1103515245 + 12345;
    result = result << 10 ^ (*state >> 16) % (step == 0 ? 2048 : 1024);
  }
  return result;
}
