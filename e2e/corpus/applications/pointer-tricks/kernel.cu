// Pointers as numbers: alignment prologues, an arena rounded up, tag bits, XOR links, differences and overlap tests.
#include <stdint.h>

__device__ __noinline__ void copy(char* to, const char* from, size_t n) {
  if (to > from && to < from + n) {
    while (n--) to[n] = from[n];
    return;
  }
  const char* end = from + n;
  if ((((uintptr_t)to ^ (uintptr_t)from) & 3) == 0) {
    while (from < end && (uintptr_t)from % 4) *to++ = *from++;
    for (; end - from >= 4; from += 4, to += 4) *(int*)to = *(const int*)from;
  }
  while (from != end) *to++ = *from++;
}

template <class T> __device__ T* take(char*& arena, int count) {
  T* start = (T*)(((uintptr_t)arena + alignof(T) - 1) & ~(alignof(T) - 1));
  arena = (char*)(start + count);
  return start;
}

struct Cell { uintptr_t link; int value; };

extern "C" __global__ void tricks(const char* text, char* out, Cell* cells, int* sums) {
  extern __shared__ __align__(16) char memory[];
  char *arena = memory, own[24];
  int t = threadIdx.x;
  char* letters = take<char>(arena, 33 * blockDim.x + 1) + 33 * t;
  uintptr_t* tagged = take<uintptr_t>(arena, blockDim.x);
  int* numbers = take<int>(arena, blockDim.x);
  copy(letters, text + 5 * t, 24);
  copy(letters + t % 9, letters, 24);
  copy(own, letters + 3, 21);
  copy(out + 21 * t, own, 21);
  numbers[t] = t * t;
  cells[t] = {(t ? (uintptr_t)(cells + t - 1) : 0) ^ (t + 1 < blockDim.x ? (uintptr_t)(cells + t + 1) : 0), text[t]};
  tagged[t] = t % 2 ? (uintptr_t)(numbers + t) | 1 : (uintptr_t)&cells[t].value | 2;
  __syncthreads();
  uintptr_t word = tagged[(t + 7) % blockDim.x];
  int* target = (int*)(word & ~uintptr_t(3));
  int sum = *target * (word & 3) + __isShared(target) + (int)(arena - memory);
  Cell *previous = nullptr, *cell = cells;
  for (int step = 0; cell && step < 2 * t; step++) {
    sum += cell->value * (cell - cells);
    Cell* next = (Cell*)(cell->link ^ (uintptr_t)previous);
    previous = cell, cell = next;
  }
  const int* borrowed = (const int*)__shfl_xor_sync(~0u, (unsigned long long)target, 3);
  sums[t] = sum + *borrowed;
}
