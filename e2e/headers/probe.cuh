// NOTE(expression) keeps what the expression gives in each thread, and prints its text and the size of its type.
#pragma once

#include <stdio.h>
#include <string.h>

constexpr unsigned THREADS = 512;
using Cell = unsigned long long;

#define BOTH __host__ __device__
#define NOTE(...) probe.note(#__VA_ARGS__, __VA_ARGS__)

// A NaN's sign and payload mean nothing.
BOTH inline float canonical(float value) { return value == value ? value : NAN; }
BOTH inline double canonical(double value) { return value == value ? value : NAN; }
template <typename T> BOTH T canonical(T value) { return value; }

BOTH inline unsigned mixed(unsigned seed) {
  seed = (seed ^ seed >> 15) * 0x2c1b3c6d + 0x9e3779b9;
  seed = (seed ^ seed >> 12) * 0x297a2d39;
  return seed ^ seed >> 15;
}

template <typename To, typename From>
BOTH To bitsAs(From from) {
  To to;
  memcpy((void*)&to, (const void*)&from, sizeof to);
  return to;
}

struct Probe {
  Cell* cells;
#ifdef __CUDA_ARCH__
  BOTH unsigned thread() const { return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
#else
  static inline unsigned hostThread;
  BOTH unsigned thread() const { return hostThread; }
#endif

  BOTH __attribute__((noinline)) static void store(Cell* cell, Cell value, bool prints, const char* text, int bytes) {
    *cell = value;
    if (prints) printf("%d %s\n", bytes, text);
  }

  template <typename T>
  BOTH void note(const char* text, T given) {
    const T value = canonical(given);
    Cell words[(sizeof(T) + 7) / 8] = {}, folded = 0;
    memcpy(words, (const void*)&value, sizeof value);
    for (Cell word : words) folded = folded * 0x100000001b3 + word;
    store(cells + thread(), folded, thread() == 0, text, sizeof(T));
    cells += THREADS;
  }

  // The first 256 threads hold each pair of the hard values, as operands 0 and 1. The rest hold `other`.
  template <typename T>
  BOTH T operand(int which, const T (&hard)[16], T other) const {
    return thread() < 256 ? hard[(which == 2 ? mixed(thread()) : thread() >> 4 * which) % 16] : other;
  }
  BOTH unsigned random(int which) const { return mixed(thread() * 8 + which); }
  BOTH unsigned word(int which) const {
    return operand(which, {0u, 1u, 2u, 31u, 32u, 33u, 0x7fu, 0x80u, 0x7fff8000u, 0x80007fffu, 0xff7f8001u, 0x00ffff00u,
                           0x01000001u, 0x7fffffffu, 0x80000000u, 0xffffffffu}, random(which));
  }
  BOTH float real(int which) const {
    return operand(which, {0.f, -0.f, 0.5f, -1.5f, 2.5f, 1.f, 3e-8f, -6.1e-5f, 2049.f, 65520.f, -3e9f, 1e19f, 1e-40f,
                           INFINITY, -INFINITY, NAN}, (int)random(which) / float(1u << (14 + random(which + 4) % 18)));
  }
};

// Defines the kernel, and a main that runs the same notes on the host and prints their cells after their texts.
#define ON_BOTH_SIDES(bothSides, deviceOnly) \
  extern "C" __global__ void check(Probe probe) { bothSides(probe), deviceOnly(probe); } \
  int main() { return runOnHost(bothSides); }

#ifdef __CUDA_ARCH__
inline int runOnHost(void (*)(Probe&)) { return 0; }
#else
inline int runOnHost(void (*notes)(Probe&)) {
  static Cell cells[2048 * THREADS];
  Probe probe;
  for (Probe::hostThread = 0; Probe::hostThread < THREADS; ++Probe::hostThread) probe = {cells}, notes(probe);
  printf("cells ");
  for (Cell* cell = cells; cell < probe.cells; ++cell) printf("%llx ", *cell);
  return 0;
}
#endif
