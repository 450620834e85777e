// atomicAdd and its kin, over the per-type functions that clang declares.
#pragma once

#define WARPLOOM_ATOMIC(name, T, prefix)                                                                     \
  WARPLOOM_DEVICE T atomic##name(T* cell, T value) { return __##prefix##Atomic##name(cell, value); }         \
  WARPLOOM_DEVICE T atomic##name##_block(T* cell, T value) { return atomic##name(cell, value); }             \
  WARPLOOM_DEVICE T atomic##name##_system(T* cell, T value) { return atomic##name(cell, value); }

#define WARPLOOM_INTEGER_ATOMICS(T, prefix)                                                                  \
  WARPLOOM_ATOMIC(Add, T, prefix)                                                                            \
  WARPLOOM_ATOMIC(Exch, T, prefix)                                                                           \
  WARPLOOM_ATOMIC(Min, T, prefix)                                                                            \
  WARPLOOM_ATOMIC(Max, T, prefix)                                                                            \
  WARPLOOM_ATOMIC(And, T, prefix)                                                                            \
  WARPLOOM_ATOMIC(Or, T, prefix)                                                                             \
  WARPLOOM_ATOMIC(Xor, T, prefix)                                                                            \
  WARPLOOM_DEVICE T atomicSub(T* cell, T value) { return atomicAdd(cell, (T)(0ull - value)); }               \
  WARPLOOM_DEVICE T atomicCAS(T* cell, T expected, T value) { return __##prefix##AtomicCAS(cell, expected, value); }

WARPLOOM_INTEGER_ATOMICS(int, i)
WARPLOOM_INTEGER_ATOMICS(unsigned, u)
WARPLOOM_INTEGER_ATOMICS(unsigned long long, ull)
WARPLOOM_ATOMIC(Min, long long, ill)
WARPLOOM_ATOMIC(Max, long long, ill)
WARPLOOM_ATOMIC(And, long long, ll)
WARPLOOM_ATOMIC(Or, long long, ll)
WARPLOOM_ATOMIC(Xor, long long, ll)
WARPLOOM_ATOMIC(Inc, unsigned, u)
WARPLOOM_ATOMIC(Dec, unsigned, u)
WARPLOOM_ATOMIC(Add, float, f)
WARPLOOM_ATOMIC(Exch, float, f)
WARPLOOM_ATOMIC(Add, double, d)
#undef WARPLOOM_INTEGER_ATOMICS
#undef WARPLOOM_ATOMIC
