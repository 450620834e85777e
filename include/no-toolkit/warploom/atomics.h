// atomicAdd and its kin. The _block and _system forms are the device's: it includes a block, and the host
// touches memory only between launches.
#pragma once

// These are templates so that they give way to a program that has its own, as many do for doubles.
#define WARPLOOM_ATOMIC_WITH(name, T, parameters, arguments, ...) \
  template <typename = void> WARPLOOM_DEVICE T name parameters { __VA_ARGS__; } \
  template <typename = void> WARPLOOM_DEVICE T name##_block parameters { return name arguments; } \
  template <typename = void> WARPLOOM_DEVICE T name##_system parameters { return name arguments; }
#define WARPLOOM_ATOMIC(name, T, ...) \
  WARPLOOM_ATOMIC_WITH(name, T, (T* cell, T value), (cell, value), return __VA_ARGS__)
#define WARPLOOM_UPDATE(name, T, prefix) WARPLOOM_ATOMIC(atomic##name, T, __##prefix##Atomic##name(cell, value))
#define WARPLOOM_COMPARE_AND_SWAP(T, ...) \
  WARPLOOM_ATOMIC_WITH(atomicCAS, T, (T* cell, T expected, T value), (cell, expected, value), __VA_ARGS__)

#define WARPLOOM_INTEGER_ATOMICS(T, prefix) \
  WARPLOOM_UPDATE(Add, T, prefix) WARPLOOM_UPDATE(Exch, T, prefix) \
  WARPLOOM_UPDATE(Min, T, prefix) WARPLOOM_UPDATE(Max, T, prefix) \
  WARPLOOM_UPDATE(And, T, prefix) WARPLOOM_UPDATE(Or, T, prefix) WARPLOOM_UPDATE(Xor, T, prefix) \
  WARPLOOM_ATOMIC(atomicSub, T, atomicAdd(cell, (T)(0ull - value))) \
  WARPLOOM_COMPARE_AND_SWAP(T, return __##prefix##AtomicCAS(cell, expected, value))

WARPLOOM_INTEGER_ATOMICS(int, i)
WARPLOOM_INTEGER_ATOMICS(unsigned, u)
WARPLOOM_INTEGER_ATOMICS(unsigned long long, ull)
WARPLOOM_UPDATE(Min, long long, ill) WARPLOOM_UPDATE(Max, long long, ill)
WARPLOOM_UPDATE(And, long long, ll) WARPLOOM_UPDATE(Or, long long, ll) WARPLOOM_UPDATE(Xor, long long, ll)
WARPLOOM_UPDATE(Inc, unsigned, u) WARPLOOM_UPDATE(Dec, unsigned, u)
WARPLOOM_UPDATE(Add, float, f) WARPLOOM_UPDATE(Add, double, d)
WARPLOOM_COMPARE_AND_SWAP(unsigned short, asm volatile("atom.cas.b16 %0, [%1], %0, %2;"
                                                       : "+h"(expected) : "l"(cell), "h"(value) : "memory");
                          return expected)
WARPLOOM_ATOMIC(atomicExch, float, __int_as_float(atomicExch((int*)cell, __float_as_int(value))))

// Each element is atomic by itself, as in CUDA.
WARPLOOM_ATOMIC(atomicAdd, float2, {atomicAdd(&cell->x, value.x), atomicAdd(&cell->y, value.y)})
WARPLOOM_ATOMIC(atomicAdd, float4, {atomicAdd(&cell->x, value.x), atomicAdd(&cell->y, value.y),
                                    atomicAdd(&cell->z, value.z), atomicAdd(&cell->w, value.w)})

#undef WARPLOOM_INTEGER_ATOMICS
#undef WARPLOOM_COMPARE_AND_SWAP
#undef WARPLOOM_UPDATE
#undef WARPLOOM_ATOMIC
#undef WARPLOOM_ATOMIC_WITH
