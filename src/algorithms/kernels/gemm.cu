#include <cuda_fp16.h>
#include <warploom/algorithms/gemm.cuh>

using namespace warploom::blas;

#define GEMM(NAME, T, ...)                                                                                  \
  extern "C" __global__ void NAME(Matrices<const T> a, Matrices<const T> b, Matrices<Arithmetic<T>> c,      \
                                  ProductShape shape, Factor<Arithmetic<T>> alpha, Factor<Arithmetic<T>> beta) { \
    multiplyTile<T, __VA_ARGS__>(a, b, c, shape, alpha, beta);                                              \
  }

// blas/tiling.ts has the same list of tiles.
GEMM(gemm_f32_128_aligned, float, true, 128, 128, 8, 8)
GEMM(gemm_f32_128_aligned_tall, float, true, 128, 128, 16, 8)
GEMM(gemm_f32_128, float, false, 128, 128, 8, 8)
GEMM(gemm_f32_64_aligned, float, true, 64, 64, 8, 4)
GEMM(gemm_f32_64, float, false, 64, 64, 8, 4)
GEMM(gemm_f16_128_aligned, __half, true, 128, 128, 8, 8)
GEMM(gemm_f16_64, __half, false, 64, 64, 8, 4)
GEMM(gemm_f64_32, double, false, 32, 32, 4, 4)

WARPLOOM_ADD_MATRICES(add_matrices_f16, __half)
WARPLOOM_ADD_MATRICES(add_matrices_f32, float)
WARPLOOM_ADD_MATRICES(add_matrices_f64, double)
