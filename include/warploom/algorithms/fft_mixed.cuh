// A pass whose radix is any number up to 1,024 with small prime factors. Its stages go back and forth in shared memory.
#pragma once

#include "fft_common.cuh"

namespace warploom::fft {

constexpr unsigned MIXED_VALUES = 1024;

// A thread's share of the stages of one column.
struct MixedColumn {
  Complex* cells;
  unsigned start, stride, radix, thread, threads;

  __device__ Complex& at(unsigned side, unsigned index) const {
    return cells[side * MIXED_VALUES + start + index * stride];
  }

  // Joins transforms of `size` values, FACTOR at a time.
  template <int FACTOR> __device__ __forceinline__ void stage(unsigned side, unsigned size) const {
    const unsigned butterflies = radix / FACTOR;
#pragma unroll 1
    for (unsigned butterfly = thread; butterfly < butterflies; butterfly += threads) {
      const unsigned turn = butterfly % size;
      Complex x[FACTOR];
#pragma unroll
      for (int i = 0; i < FACTOR; i++) x[i] = at(side, butterfly + i * butterflies);
      twiddle(x, turn, size * FACTOR);
      transform(x);
#pragma unroll
      for (int i = 0; i < FACTOR; i++) at(side ^ 1, (butterfly - turn) * FACTOR + turn + i * size) = x[i];
    }
  }

  // The same for any factor, by the definition.
  __device__ __forceinline__ void plainStage(unsigned side, unsigned size, unsigned factor) const {
    const unsigned butterflies = radix / factor, joined = size * factor;
#pragma unroll 1
    for (unsigned index = thread; index < radix; index += threads) {
      const unsigned frequency = index % joined, butterfly = index / joined * size + frequency % size;
      Complex sum = {};
#pragma unroll 1
      for (unsigned i = 0, turn = 0; i < factor; i++) {
        sum = sum + at(side, butterfly + i * butterflies) * unitRoot(turn, joined);
        turn += frequency;
        if (turn >= joined) turn -= joined;
      }
      at(side ^ 1, index) = sum;
    }
  }
};

__device__ inline unsigned nextFactor(unsigned rest) {
  if (rest % 4 == 0) return 4;
  unsigned factor = 2;
#pragma unroll 1
  while (rest % factor != 0) factor++;
  return factor;
}

__device__ __forceinline__ void mixedPass(const Lines& input, const Lines& output, const Pass& pass) {
  __shared__ Complex cells[2 * MIXED_VALUES];
  const unsigned columns = min(MIXED_VALUES / pass.radix, THREADS), threads = THREADS / columns;
  const unsigned slot = pass.isAcross ? threadIdx.x % columns : threadIdx.x / threads;
  const unsigned thread = pass.isAcross ? threadIdx.x / columns : threadIdx.x % threads;
  const unsigned number = blockIdx.x * columns + slot;
  const bool isIdle = slot >= columns || thread >= threads || number >= pass.columns;
  const Column column(pass, number);
  // An idle thread starts past the end of every loop, and only keeps to the barriers.
  const MixedColumn mine = {cells, pass.isAcross ? slot : slot * pass.radix, pass.isAcross ? columns : 1,
                            pass.radix, isIdle ? pass.radix : thread, threads};

#pragma unroll 1
  for (unsigned index = mine.thread; index < pass.radix; index += threads) {
    Complex x[1];
    input.load(x, input.startOf(column.line), column.inputFirst + index * column.inputStep, 0, pass.length);
    mine.at(0, index) = pass.done > 1 ? x[0] * unitRoot(index * column.turn, pass.done * pass.radix) : x[0];
  }
  __syncthreads();
  unsigned side = 0;
#pragma unroll 1
  for (unsigned size = 1; size < pass.radix; side ^= 1) {
    const unsigned factor = nextFactor(pass.radix / size);
    if (factor == 2) mine.stage<2>(side, size);
    else if (factor == 3) mine.stage<3>(side, size);
    else if (factor == 4) mine.stage<4>(side, size);
    else if (factor == 5) mine.stage<5>(side, size);
    else if (factor == 7) mine.stage<7>(side, size);
    else mine.plainStage(side, size, factor);
    size *= factor;
    __syncthreads();
  }
#pragma unroll 1
  for (unsigned index = mine.thread; index < pass.radix; index += threads) {
    const Complex x[1] = {mine.at(side, index)};
    output.store(x, output.startOf(column.line), column.outputFirst + index * column.outputStep, 0, pass.length);
  }
}

}  // namespace warploom::fft
