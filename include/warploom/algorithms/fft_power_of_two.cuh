// A pass whose radix is a power of two from 16 to 4,096. Each thread keeps 16 values in registers.
#pragma once

#include "fft_common.cuh"

namespace warploom::fft {

constexpr unsigned HELD = 16;

// The last stage of a radix that is no power of 16. A thread's values make up several butterflies, and stay in place.
template <int RADIX> __device__ __forceinline__ void finishWith(Complex (&x)[HELD], unsigned thread, unsigned size) {
  constexpr int BUTTERFLIES = HELD / RADIX;
#pragma unroll
  for (int b = 0; b < BUTTERFLIES; b++) {
    Complex values[RADIX];
#pragma unroll
    for (int i = 0; i < RADIX; i++) values[i] = turned<HELD>(x[b + i * BUTTERFLIES], b * i);
    twiddle(values, thread, size);
    transform(values);
#pragma unroll
    for (int i = 0; i < RADIX; i++) x[b + i * BUTTERFLIES] = values[i];
  }
}

// Spreads every pattern of the exchange over all the banks with no padding, for which 16 KB have no room. It is linear
// in the bits: the swizzle of a sum of distinct bits is the exclusive or of theirs.
__device__ inline unsigned swizzled(unsigned index) { return index ^ (index >> 4 & 31); }

// Value i goes to `to + i * toStep`, and is replaced from `from + i * fromStep`. One part goes at a time, to fit 16 KB.
template <bool WHOLE> __device__ __forceinline__ void exchange(Complex (&x)[HELD], unsigned to, unsigned toStep, unsigned from, unsigned fromStep) {
  if constexpr (WHOLE) {
    __shared__ Complex cells[THREADS * HELD];
    auto s = [](unsigned index) { return index ^ (index >> 4 & 15); };
    __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) cells[s(to) ^ s(i * toStep)] = x[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) x[i] = cells[s(from) ^ s(i * fromStep)];
  } else {
  __shared__ float cells[THREADS * HELD];
#pragma unroll
  for (int part = 0; part < 2; part++) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) cells[swizzled(to) ^ swizzled(i * toStep)] = part ? x[i].im : x[i].re;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) (part ? x[i].im : x[i].re) = cells[swizzled(from) ^ swizzled(i * fromStep)];
  }
  }
}

template <bool WHOLE> __device__ __forceinline__ void powerOfTwoPass(const Lines& input, const Lines& output, const Pass& pass) {
  // A thread holds the values `thread + i * threads` of its column.
  const unsigned threads = pass.radix / HELD, columns = THREADS >> (31 - __clz(threads));
  const unsigned valueStride = pass.isAcross ? columns : 1, columnStride = pass.isAcross ? 1 : pass.radix;
  const unsigned thread = pass.isAcross ? threadIdx.x >> (31 - __clz(columns)) : threadIdx.x & (threads - 1);
  const unsigned slot = pass.isAcross ? threadIdx.x & (columns - 1) : threadIdx.x >> (31 - __clz(threads));
  const unsigned number = blockIdx.x * columns + slot;
  const Column column(pass, number);

  Complex x[HELD] = {};
  if (number < pass.columns) {
    const unsigned first = column.inputFirst + thread * column.inputStep;
    input.load(x, input.startOf(column.line), first, threads * column.inputStep, pass.length);
  }
  if (pass.done > 1) {
    const Complex common = unitRoot(thread * column.turn, pass.done * pass.radix);
#pragma unroll
    for (int i = 0; i < HELD; i++) x[i] = x[i] * common;
  }
  unsigned size = 1;
#pragma unroll 1
  do {
    // The first stage has the twiddles between passes instead of its own.
    const unsigned turn = thread & (size - 1);
    if (size > 1 || pass.done > 1) twiddle(x, size > 1 ? turn : column.turn, (size > 1 ? size : pass.done) * HELD);
    transform(x);
    if (size * HELD < pass.radix) {
      const unsigned start = slot * columnStride, to = (thread - turn) * HELD + turn;
      exchange<WHOLE>(x, start + to * valueStride, size * valueStride, start + thread * valueStride, threads * valueStride);
    }
    size *= HELD;
  } while (size * HELD <= pass.radix);
  if (pass.radix == 2 * size) finishWith<2>(x, thread, pass.radix);
  if (pass.radix == 4 * size) finishWith<4>(x, thread, pass.radix);
  if (pass.radix == 8 * size) finishWith<8>(x, thread, pass.radix);
  if (number < pass.columns) {
    const unsigned first = column.outputFirst + thread * column.outputStep;
    output.store(x, output.startOf(column.line), first, threads * column.outputStep, pass.length);
  }
}

}  // namespace warploom::fft
