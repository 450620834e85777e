// The matrix product. A block computes one tile of the result from panels of the operands in shared memory.
#pragma once

#include "blas_common.cuh"

namespace warploom::blas {

template <class T> struct alignas(4 * sizeof(T) > 16 ? 16 : 4 * sizeof(T)) Quad {
  T at[4];
};

// The terms in a panel. Two panels of each operand are in shared memory at a time, which for the largest tile is 16 KB.
constexpr int DEPTH = 8, STAGES = 2;

// Brings the panels of an operand, whose columns are the terms of the sum, into shared memory one after another. Each
// thread takes groups of four neighbours in memory. With ALIGNED, a group is aligned, and wholly inside or outside.
template <class T, int LINES, int THREADS, bool ALIGNED> class PanelLoader {
  using Real = Arithmetic<T>;
  static constexpr int QUADS = LINES * DEPTH / 4 / THREADS;
  static_assert(QUADS * THREADS * 4 == LINES * DEPTH);

  const T* const data;
  const bool isAlongTerms;
  const int panelStride, step;
  // For each of a thread's groups: where it is in the operand and in a panel, and how far the operand goes on.
  int index[QUADS], cell[QUADS], terms[QUADS], lines[QUADS];
  Quad<T> quads[QUADS];

 public:
  __device__ __forceinline__ PanelLoader(Matrices<const T> operand, int batch, int firstLine, int endLine,
                                         int firstTerm, int endTerm)
      : data(operand.data), isAlongTerms(operand.columnStride == 1), panelStride(DEPTH * operand.columnStride),
        step(isAlongTerms ? 1 : operand.rowStride) {
#pragma unroll
    for (int i = 0; i < QUADS; i++) {
      const unsigned quad = threadIdx.x + i * THREADS;
      const int line = isAlongTerms ? quad / 2 : quad % (LINES / 4) * 4;
      const int term = isAlongTerms ? quad % 2 * 4 : quad / (LINES / 4);
      index[i] = batch * operand.batchStride + (firstLine + line) * operand.rowStride +
                 (firstTerm + term) * operand.columnStride;
      cell[i] = term * LINES + line;
      lines[i] = endLine - firstLine - line;
      terms[i] = lines[i] > 0 ? endTerm - firstTerm - term : 0;
    }
  }

  // Past the operand's edges it gives zeros.
  __device__ __forceinline__ void fetch() {
#pragma unroll
    for (int i = 0; i < QUADS; i++) {
      Quad<T>& quad = quads[i] = {};
      if constexpr (ALIGNED) {
        if (terms[i] > 0) quad = reinterpret_cast<const Quad<T>*>(data)[unsigned(index[i]) / 4];
      } else {
        const int room = isAlongTerms || terms[i] <= 0 ? terms[i] : lines[i];
#pragma unroll
        for (int e = 0; e < 4; e++)
          if (e < room) quad.at[e] = data[index[i] + e * step];
      }
      index[i] += panelStride;
      terms[i] -= DEPTH;
    }
  }

  __device__ __forceinline__ void store(Quad<Real>* panel) const {
#pragma unroll
    for (int i = 0; i < QUADS; i++) {
      Quad<Real>* target = panel + unsigned(cell[i]) / 4;
      const T* values = quads[i].at;
      if (isAlongTerms) {
#pragma unroll
        for (int e = 0; e < 4; e++) target[e * LINES / 4].at[cell[i] & 3] = Real(values[e]);
      } else {
        *target = {Real(values[0]), Real(values[1]), Real(values[2]), Real(values[3])};
      }
    }
  }
};

// c = alpha a b' + beta c, where the rows of both `a` and `b` run along the sum. A thread has THREAD_ROWS by
// THREAD_COLUMNS sums, in groups of four by four that are spread over the tile so that reads do not conflict.
template <class T, bool ALIGNED, int ROWS, int COLUMNS, int THREAD_ROWS, int THREAD_COLUMNS>
__device__ __forceinline__ void multiplyTile(Matrices<const T> a, Matrices<const T> b, Matrices<Arithmetic<T>> c,
                                             ProductShape shape, Factor<Arithmetic<T>> alphaFactor,
                                             Factor<Arithmetic<T>> betaFactor) {
  using Real = Arithmetic<T>;
  constexpr unsigned DOWN = ROWS / THREAD_ROWS, ACROSS = COLUMNS / THREAD_COLUMNS, THREADS = DOWN * ACROSS;
  __shared__ Quad<Real> aPanels[STAGES][DEPTH][ROWS / 4], bPanels[STAGES][DEPTH][COLUMNS / 4];

  const unsigned tilesAcross = (shape.n + COLUMNS - 1u) / COLUMNS, tilesDown = (shape.m + ROWS - 1u) / ROWS;
  const int firstColumn = blockIdx.x % tilesAcross * COLUMNS, firstRow = blockIdx.x / tilesAcross % tilesDown * ROWS;
  const unsigned result = blockIdx.x / tilesAcross / tilesDown;
  const int batch = result / shape.splits, firstTerm = result % shape.splits * shape.termsPerSplit;
  const int endTerm = min(firstTerm + shape.termsPerSplit, shape.k);
  const unsigned x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;

  PanelLoader<T, ROWS, THREADS, ALIGNED> aLoader(a, batch, firstRow, shape.m, firstTerm, endTerm);
  PanelLoader<T, COLUMNS, THREADS, ALIGNED> bLoader(b, batch, firstColumn, shape.n, firstTerm, endTerm);
  aLoader.fetch();
  bLoader.fetch();
  Real sums[THREAD_ROWS][THREAD_COLUMNS] = {};
  // An empty sum gets a panel of zeros, which spares every sum a second way to its end.
  // A counter with an even step is one that browsers can be told is finite.
  int done = 0;
#pragma unroll 1
  do {
    const unsigned stage = unsigned(done) / DEPTH % STAGES;
    aLoader.store(aPanels[stage][0]);
    bLoader.store(bPanels[stage][0]);
    // After the barrier, drivers would put these reads off until there is no work left to hide them.
    aLoader.fetch();
    bLoader.fetch();
    __syncthreads();
    // A double's arithmetic is a long routine, and drivers compile many copies of it slowly.
#pragma unroll(sizeof(Real) == 4 ? DEPTH : 1)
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
  } while ((done += DEPTH) < endTerm - firstTerm);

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
