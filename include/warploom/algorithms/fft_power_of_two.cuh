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

// Spreads every pattern of the exchange over the banks with no padding, for which 16 KB have no room. It is linear in
// the bits: the swizzle of a sum of distinct bits is the exclusive or of theirs.
__device__ inline unsigned swizzled(unsigned index) { return index ^ (index >> 4 & 31); }

__device__ __forceinline__ void placesOf(unsigned (&places)[HELD], unsigned first, unsigned step) {
  places[0] = swizzled(first);
#pragma unroll
  for (int i = 1; i < HELD; i++) places[i] = places[i & (i - 1)] ^ swizzled((i & -i) * step);
}

// Value i goes to `to + i * toStep` of shared memory, and is replaced from `from + i * fromStep`. The real and the
// imaginary parts go in turn, which halves the memory.
__device__ __forceinline__ void exchange(Complex (&x)[HELD], unsigned to, unsigned toStep, unsigned from,
                                         unsigned fromStep, bool isFirst) {
  __shared__ float cells[THREADS * HELD];
  unsigned targets[HELD], sources[HELD];
  placesOf(targets, to, toStep);
  placesOf(sources, from, fromStep);
#pragma unroll
  for (int part = 0; part < 2; part++) {
    if (part > 0 || !isFirst) __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) cells[targets[i]] = part ? x[i].im : x[i].re;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < HELD; i++) (part ? x[i].im : x[i].re) = cells[sources[i]];
  }
}

__device__ __forceinline__ void powerOfTwoPass(Lines input, Lines output, Pass pass) {
  // A thread holds the values `thread + i * threads` of its column.
  const unsigned threads = pass.radix / HELD, columns = THREADS / threads;
  const unsigned valueStride = pass.isAcross ? columns : 1, columnStride = pass.isAcross ? 1 : pass.radix;
  const unsigned thread = pass.isAcross ? threadIdx.x / columns : threadIdx.x & (threads - 1);
  const unsigned slot = pass.isAcross ? threadIdx.x & (columns - 1) : threadIdx.x / threads;
  // Threads past the last column repeat it, and store nothing.
  const unsigned number = blockIdx.x * columns + slot, start = slot * columnStride;
  const Column column(pass, min(number, pass.columns - 1));

  Complex x[HELD];
  input.load(x, input.startOf(column.line), column.inputFirst + thread * column.inputStep,
             threads * column.inputStep, pass.length);
  if (pass.done > 1) {
    const Complex common = unitRoot(thread * column.turn, pass.done * pass.radix);
#pragma unroll
    for (int i = 0; i < HELD; i++) x[i] = x[i] * common;
    twiddle(x, column.turn, pass.done * HELD);
  }
  transform(x);
  // Each turn starts with transforms of `size * HELD` values.
#pragma unroll
  for (unsigned size = 1; size < THREADS; size *= HELD) {
    const unsigned joined = size * HELD, turn = thread & (size - 1);
    if (pass.radix > joined) {
      const unsigned to = (thread - turn) * HELD + turn;
      exchange(x, start + to * valueStride, size * valueStride, start + thread * valueStride,
               threads * valueStride, size == 1);
    }
    if (pass.radix >= joined * HELD) {
      twiddle(x, thread & (joined - 1), joined * HELD);
      transform(x);
    }
  }
  // What is left of the radix after its factors of 16.
  if (pass.radix & 0x222) finishWith<2>(x, thread, pass.radix);
  if (pass.radix & 0x444) finishWith<4>(x, thread, pass.radix);
  if (pass.radix & 0x888) finishWith<8>(x, thread, pass.radix);
  if (number >= pass.columns) return;
  output.store(x, output.startOf(column.line), column.outputFirst + thread * column.outputStep,
               threads * column.outputStep, pass.length);
}

}  // namespace warploom::fft
