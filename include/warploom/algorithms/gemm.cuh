// The matrix product. A block computes one tile of the result from panels of the operands in shared memory.
#pragma once

#include "blas_common.cuh"

namespace warploom::blas {

template <class T> struct alignas(4 * sizeof(T) > 16 ? 16 : 4 * sizeof(T)) Quad {
  T at[4];
};

// Brings panels of an operand, whose columns are the terms of the sum, into shared memory. Each thread takes groups of
// four elements that are neighbours in memory. With ALIGNED, such a group is aligned, and wholly inside or outside.
template <class T, int LINES, int DEPTH, int THREADS, bool ALIGNED> class PanelLoader {
  using Real = Arithmetic<T>;
  static constexpr int QUADS = LINES * DEPTH / 4 / THREADS;
  static_assert(QUADS * THREADS * 4 == LINES * DEPTH);

  const Matrices<const T> operand;
  const bool isAlongTerms;
  const int origin, firstLine, lines;
  Quad<T> quads[QUADS];

  __device__ int lineOf(unsigned quad) const { return isAlongTerms ? quad / 2 % LINES : quad % (LINES / 4) * 4; }
  __device__ int termOf(unsigned quad) const {
    return isAlongTerms ? quad % 2 * 4 + quad / (2 * LINES) * 8 : quad / (LINES / 4);
  }

 public:
  __device__ PanelLoader(Matrices<const T> operand, int batch, int firstLine, int lines)
      : operand(operand), isAlongTerms(operand.columnStride == 1), origin(batch * operand.batchStride),
        firstLine(firstLine), lines(lines) {}

  __device__ void fetch(int firstTerm, int endTerm) {
#pragma unroll
    for (int i = 0; i < QUADS; i++) {
      const int line = firstLine + lineOf(threadIdx.x + i * THREADS), term = termOf(threadIdx.x + i * THREADS);
      const int index =
          origin + line * operand.rowStride + term * operand.columnStride + firstTerm * operand.columnStride;
      quads[i] = {};
      if constexpr (ALIGNED) {
        if (line < lines && firstTerm + term < endTerm) quads[i] = reinterpret_cast<const Quad<T>*>(operand.data)[unsigned(index) / 4];
      } else {
        const int step = isAlongTerms ? 1 : operand.rowStride;
        const int room = isAlongTerms ? (line < lines ? endTerm - firstTerm - term : 0)
                                      : (firstTerm + term < endTerm ? lines - line : 0);
#pragma unroll
        for (int e = 0; e < 4; e++)
          if (e < room) quads[i].at[e] = operand.data[index + e * step];
      }
    }
  }

  __device__ void store(Quad<Real> (*panel)[LINES / 4]) const {
#pragma unroll
    for (int i = 0; i < QUADS; i++) {
      const unsigned quad = threadIdx.x + i * THREADS;
      const T* values = quads[i].at;
      if (isAlongTerms) {
#pragma unroll
        for (int e = 0; e < 4; e++) panel[termOf(quad) + e][lineOf(quad) / 4].at[lineOf(quad) % 4] = Real(values[e]);
      } else {
        panel[termOf(quad)][lineOf(quad) / 4] = {Real(values[0]), Real(values[1]), Real(values[2]), Real(values[3])};
      }
    }
  }
};

// c = alpha a b' + beta c, where the rows of both `a` and `b` run along the sum. A thread has THREAD_ROWS by
// THREAD_COLUMNS sums, in groups of four by four that are spread over the tile so that reads of the panels do not conflict.
template <class T, bool ALIGNED, int ROWS, int COLUMNS, int THREAD_ROWS, int THREAD_COLUMNS, int DEPTH = 8, int STAGES = 2, int LANES_ACROSS = 16>
__device__ __forceinline__ void multiplyTile(Matrices<const T> a, Matrices<const T> b, Matrices<Arithmetic<T>> c, ProductShape shape,
                             Factor<Arithmetic<T>> alphaFactor, Factor<Arithmetic<T>> betaFactor) {
  using Real = Arithmetic<T>;
  constexpr unsigned DOWN = ROWS / THREAD_ROWS, ACROSS = COLUMNS / THREAD_COLUMNS, THREADS = DOWN * ACROSS;
  __shared__ Quad<Real> aPanels[STAGES][DEPTH][ROWS / 4], bPanels[STAGES][DEPTH][COLUMNS / 4];

  const unsigned tilesAcross = (shape.n + COLUMNS - 1u) / COLUMNS, tilesDown = (shape.m + ROWS - 1u) / ROWS;
  const int firstColumn = blockIdx.x % tilesAcross * COLUMNS, firstRow = blockIdx.x / tilesAcross % tilesDown * ROWS;
  const unsigned result = blockIdx.x / tilesAcross / tilesDown;
  const int batch = result / shape.splits, firstTerm = result % shape.splits * shape.termsPerSplit;
  const int endTerm = min(firstTerm + shape.termsPerSplit, shape.k);
  const unsigned x = threadIdx.x % LANES_ACROSS + threadIdx.x / (LANES_ACROSS * DOWN) * LANES_ACROSS;
  const unsigned y = threadIdx.x / LANES_ACROSS % DOWN;

  PanelLoader<T, ROWS, DEPTH, THREADS, ALIGNED> aLoader(a, batch, firstRow, shape.m);
  PanelLoader<T, COLUMNS, DEPTH, THREADS, ALIGNED> bLoader(b, batch, firstColumn, shape.n);
  aLoader.fetch(firstTerm, endTerm);
  bLoader.fetch(firstTerm, endTerm);
  Real sums[THREAD_ROWS][THREAD_COLUMNS] = {};
  const unsigned panels = (endTerm - firstTerm + DEPTH - 1u) / DEPTH;
#pragma unroll 1
  for (unsigned panel = 0; panel < panels; panel++) {
    const unsigned stage = panel % STAGES;
    if (STAGES == 1) __syncthreads();
    aLoader.store(aPanels[stage]);
    bLoader.store(bPanels[stage]);
    __syncthreads();
    aLoader.fetch(firstTerm + (panel + 1) * DEPTH, endTerm);
    bLoader.fetch(firstTerm + (panel + 1) * DEPTH, endTerm);
#pragma unroll
    for (int term = 0; term < DEPTH; term++) {
      Quad<Real> left[THREAD_ROWS / 4], right[THREAD_COLUMNS / 4];
#pragma unroll
      for (int i = 0; i < THREAD_ROWS / 4; i++) left[i] = aPanels[stage][term][y + i * DOWN];
#pragma unroll
      for (int j = 0; j < THREAD_COLUMNS / 4; j++) right[j] = bPanels[stage][term][x + j * ACROSS];
#pragma unroll
      for (int i = 0; i < THREAD_ROWS; i++)
#pragma unroll
        for (int j = 0; j < THREAD_COLUMNS; j++) sums[i][j] += left[i / 4].at[i % 4] * right[j / 4].at[j % 4];
    }
  }

  const Real alpha = alphaFactor.get(), beta = betaFactor.get();
#pragma unroll
  for (int i = 0; i < THREAD_ROWS; i++) {
    const int row = firstRow + (y + i / 4 * DOWN) * 4 + i % 4;
#pragma unroll
    for (int j = 0; j < THREAD_COLUMNS; j += 4) {
      const int column = firstColumn + (x + j / 4 * ACROSS) * 4;
      if (row >= shape.m || column >= shape.n) continue;
      const unsigned index = result * c.batchStride + row * c.rowStride + column;
      if constexpr (ALIGNED) {
        Quad<Real>& target = reinterpret_cast<Quad<Real>*>(c.data)[index / 4];
        Quad<Real> quad = {};
        if (beta != 0) quad = target;
#pragma unroll
        for (int e = 0; e < 4; e++) quad.at[e] = alpha * sums[i][j + e] + beta * quad.at[e];
        target = quad;
      } else {
#pragma unroll
        for (int e = 0; e < 4; e++)
          if (column + e < shape.n) blend(c.data[index + e], alpha * sums[i][j + e], beta);
      }
    }
  }
}

}  // namespace warploom::blas
