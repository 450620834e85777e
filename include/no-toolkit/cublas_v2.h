// cuBLAS, for C and C++. src/program serves these calls with warploom/algorithms; any other is not declared.
#pragma once
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120400

typedef struct cublasContext* cublasHandle_t;

#define WARPLOOM_BLAS_STATUSES(X)                                                                       \
  X(SUCCESS, 0, "success") X(NOT_INITIALIZED, 1, "the handle is not valid")                             \
  X(ALLOC_FAILED, 3, "there is not enough memory") X(INVALID_VALUE, 7, "an argument is not valid")      \
  X(ARCH_MISMATCH, 8, "the device lacks a feature") X(MAPPING_ERROR, 11, "a transfer failed")           \
  X(EXECUTION_FAILED, 13, "the work could not run") X(INTERNAL_ERROR, 14, "the library went wrong")     \
  X(NOT_SUPPORTED, 15, "that is not supported") X(LICENSE_ERROR, 16, "a licence is missing")
#define WARPLOOM_X(name, code, text) CUBLAS_STATUS_##name = code,
typedef enum { WARPLOOM_BLAS_STATUSES(WARPLOOM_X) } cublasStatus_t;
#undef WARPLOOM_X

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_ALGO0_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;
typedef cudaDataType cublasDataType_t;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);

#define WARPLOOM_BLAS_CALLS(S, s, T)                                                                                  \
  cublasStatus_t cublas##S##axpy(cublasHandle_t, int n, const T* alpha, const T* x, int incx, T* y, int incy);        \
  cublasStatus_t cublas##S##scal(cublasHandle_t, int n, const T* alpha, T* x, int incx);                              \
  cublasStatus_t cublas##S##copy(cublasHandle_t, int n, const T* x, int incx, T* y, int incy);                        \
  cublasStatus_t cublas##S##swap(cublasHandle_t, int n, T* x, int incx, T* y, int incy);                              \
  cublasStatus_t cublas##S##rot(cublasHandle_t, int n, T* x, int incx, T* y, int incy, const T* cos, const T* sin);   \
  cublasStatus_t cublas##S##dot(cublasHandle_t, int n, const T* x, int incx, const T* y, int incy, T* result);        \
  cublasStatus_t cublas##S##asum(cublasHandle_t, int n, const T* x, int incx, T* result);                             \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t, int n, const T* x, int incx, T* result);                             \
  cublasStatus_t cublasI##s##amax(cublasHandle_t, int n, const T* x, int incx, int* result);                          \
  cublasStatus_t cublasI##s##amin(cublasHandle_t, int n, const T* x, int incx, int* result);                          \
  cublasStatus_t cublas##S##gemv(cublasHandle_t, cublasOperation_t, int m, int n, const T* alpha, const T* A,         \
                                 int lda, const T* x, int incx, const T* beta, T* y, int incy);                       \
  cublasStatus_t cublas##S##ger(cublasHandle_t, int m, int n, const T* alpha, const T* x, int incx, const T* y,       \
                                int incy, T* A, int lda);                                                             \
  cublasStatus_t cublas##S##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int m, int n, const T* alpha,  \
                                 const T* A, int lda, const T* beta, const T* B, int ldb, T* C, int ldc);
WARPLOOM_BLAS_CALLS(S, s, float)
WARPLOOM_BLAS_CALLS(D, d, double)
#undef WARPLOOM_BLAS_CALLS

#define WARPLOOM_PRODUCT cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k
#define WARPLOOM_SAME_PRODUCT handle, opA, opB, m, n, k

cublasStatus_t cublasGemmStridedBatchedEx(WARPLOOM_PRODUCT, const void* alpha, const void* A, cudaDataType aType, int lda,
                                          long long strideA, const void* B, cudaDataType bType, int ldb,
                                          long long strideB, const void* beta, void* C, cudaDataType cType, int ldc,
                                          long long strideC, int batchCount, cublasComputeType_t, cublasGemmAlgo_t);
cublasStatus_t cublasGemmBatchedEx(WARPLOOM_PRODUCT, const void* alpha, const void* const A[], cudaDataType aType, int lda,
                                   const void* const B[], cudaDataType bType, int ldb, const void* beta, void* const C[],
                                   cudaDataType cType, int ldc, int batchCount, cublasComputeType_t, cublasGemmAlgo_t);

#ifdef __cplusplus
}
#endif

// Every other product is a case of those two.
#define WARPLOOM_GEMM_EX(ComputeType)                                                                                  \
  static inline cublasStatus_t cublasGemmEx(WARPLOOM_PRODUCT, const void* alpha, const void* A, cudaDataType aType,    \
                                            int lda, const void* B, cudaDataType bType, int ldb, const void* beta,     \
                                            void* C, cudaDataType cType, int ldc, ComputeType type,                    \
                                            cublasGemmAlgo_t algorithm) {                                              \
    return cublasGemmStridedBatchedEx(WARPLOOM_SAME_PRODUCT, alpha, A, aType, lda, 0, B, bType, ldb, 0, beta, C,       \
                                      cType, ldc, 0, 1, type, algorithm);                                              \
  }
#define WARPLOOM_GEMM(S, T, size)                                                                                      \
  static inline cublasStatus_t cublas##S##gemmStridedBatched(                                                          \
      WARPLOOM_PRODUCT, const T* alpha, const T* A, int lda, long long strideA, const T* B, int ldb,                   \
      long long strideB, const T* beta, T* C, int ldc, long long strideC, int batchCount) {                            \
    return cublasGemmStridedBatchedEx(WARPLOOM_SAME_PRODUCT, alpha, A, CUDA_R_##size, lda, strideA, B, CUDA_R_##size,  \
                                      ldb, strideB, beta, C, CUDA_R_##size, ldc, strideC, batchCount,                  \
                                      CUBLAS_COMPUTE_##size, CUBLAS_GEMM_DEFAULT);                                     \
  }                                                                                                                    \
  static inline cublasStatus_t cublas##S##gemmBatched(WARPLOOM_PRODUCT, const T* alpha, const T* const A[], int lda,   \
                                                      const T* const B[], int ldb, const T* beta, T* const C[],        \
                                                      int ldc, int batchCount) {                                       \
    return cublasGemmBatchedEx(WARPLOOM_SAME_PRODUCT, alpha, (const void* const*)A, CUDA_R_##size, lda,                \
                               (const void* const*)B, CUDA_R_##size, ldb, beta, (void* const*)C, CUDA_R_##size, ldc,   \
                               batchCount, CUBLAS_COMPUTE_##size, CUBLAS_GEMM_DEFAULT);                                \
  }                                                                                                                    \
  static inline cublasStatus_t cublas##S##gemm(WARPLOOM_PRODUCT, const T* alpha, const T* A, int lda, const T* B,      \
                                               int ldb, const T* beta, T* C, int ldc) {                                \
    return cublas##S##gemmStridedBatched(WARPLOOM_SAME_PRODUCT, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, 1);      \
  }

WARPLOOM_GEMM_EX(cublasComputeType_t)
WARPLOOM_GEMM(S, float, 32F)
WARPLOOM_GEMM(D, double, 64F)

static inline cublasStatus_t cublasSgemmEx(WARPLOOM_PRODUCT, const float* alpha, const void* A, cudaDataType aType, int lda,
                                           const void* B, cudaDataType bType, int ldb, const float* beta, void* C,
                                           cudaDataType cType, int ldc) {
  return cublasGemmEx(WARPLOOM_SAME_PRODUCT, alpha, A, aType, lda, B, bType, ldb, beta, C, cType, ldc,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

#ifdef __cplusplus
WARPLOOM_GEMM(H, __half, 16F)

// Older programs name the precision with a data type.
static inline cublasComputeType_t __warploom_precision(cudaDataType type) {
  return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32F ? CUBLAS_COMPUTE_32F
         : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                              : CUBLAS_COMPUTE_32I;
}
static inline cublasStatus_t cublasGemmStridedBatchedEx(
    WARPLOOM_PRODUCT, const void* alpha, const void* A, cudaDataType aType, int lda, long long strideA, const void* B,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* C, cudaDataType cType, int ldc,
    long long strideC, int batchCount, cudaDataType type, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(WARPLOOM_SAME_PRODUCT, alpha, A, aType, lda, strideA, B, bType, ldb, strideB, beta, C,
                                    cType, ldc, strideC, batchCount, __warploom_precision(type), algorithm);
}
static inline cublasStatus_t cublasGemmBatchedEx(
    WARPLOOM_PRODUCT, const void* alpha, const void* const A[], cudaDataType aType, int lda, const void* const B[],
    cudaDataType bType, int ldb, const void* beta, void* const C[], cudaDataType cType, int ldc, int batchCount,
    cudaDataType type, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(WARPLOOM_SAME_PRODUCT, alpha, A, aType, lda, B, bType, ldb, beta, C, cType, ldc, batchCount,
                             __warploom_precision(type), algorithm);
}
WARPLOOM_GEMM_EX(cudaDataType)
#endif

#undef WARPLOOM_GEMM_EX
#undef WARPLOOM_GEMM
#undef WARPLOOM_PRODUCT
#undef WARPLOOM_SAME_PRODUCT

// A transfer is the runtime's copy of a rectangle, and a vector is a matrix of one row.
static inline cublasStatus_t __warploom_move_matrix(int rows, int columns, int size, const void* from, int fromLeading,
                                                    void* to, int toLeading, cudaStream_t stream, int waits) {
  if (rows < 0 || columns < 0 || size <= 0 || fromLeading <= 0 || toLeading <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  const size_t bytes = (size_t)size, width = rows * bytes;
  const size_t toPitch = columns > 1 ? toLeading * bytes : width, fromPitch = columns > 1 ? fromLeading * bytes : width;
  const cudaError_t error = waits ? cudaMemcpy2D(to, toPitch, from, fromPitch, width, columns, cudaMemcpyDefault)
                                  : cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, columns, cudaMemcpyDefault, stream);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}
#define WARPLOOM_BLAS_TRANSFERS(Verb)                                                                                  \
  static inline cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int size, const void* A, int lda, void* B,  \
                                                    int ldb) {                                                         \
    return __warploom_move_matrix(rows, columns, size, A, lda, B, ldb, 0, 1);                                          \
  }                                                                                                                    \
  static inline cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int size, const void* A, int lda,      \
                                                         void* B, int ldb, cudaStream_t stream) {                      \
    return __warploom_move_matrix(rows, columns, size, A, lda, B, ldb, stream, 0);                                     \
  }                                                                                                                    \
  static inline cublasStatus_t cublas##Verb##Vector(int n, int size, const void* x, int incx, void* y, int incy) {     \
    return __warploom_move_matrix(1, n, size, x, incx, y, incy, 0, 1);                                                 \
  }                                                                                                                    \
  static inline cublasStatus_t cublas##Verb##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,  \
                                                         cudaStream_t stream) {                                        \
    return __warploom_move_matrix(1, n, size, x, incx, y, incy, stream, 0);                                            \
  }
WARPLOOM_BLAS_TRANSFERS(Set)
WARPLOOM_BLAS_TRANSFERS(Get)
#undef WARPLOOM_BLAS_TRANSFERS

static inline const char* cublasGetStatusName(cublasStatus_t status) {
#define WARPLOOM_X(name, code, text) status == code ? "CUBLAS_STATUS_" #name :
  return WARPLOOM_BLAS_STATUSES(WARPLOOM_X) "<unknown>";
#undef WARPLOOM_X
}

static inline const char* cublasGetStatusString(cublasStatus_t status) {
#define WARPLOOM_X(name, code, text) status == code ? text :
  return WARPLOOM_BLAS_STATUSES(WARPLOOM_X) "<unknown>";
#undef WARPLOOM_X
}

static inline cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

// Each call allocates what it needs, so a workspace goes unused.
static inline cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes) {
  cudaStream_t stream;
  return cublasGetStream(handle, &stream);
}

// The names that these calls have in NVIDIA's library.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode
#define cublasSaxpy_v2 cublasSaxpy
#define cublasSscal_v2 cublasSscal
#define cublasScopy_v2 cublasScopy
#define cublasSswap_v2 cublasSswap
#define cublasSrot_v2 cublasSrot
#define cublasSdot_v2 cublasSdot
#define cublasSasum_v2 cublasSasum
#define cublasSnrm2_v2 cublasSnrm2
#define cublasSgemv_v2 cublasSgemv
#define cublasSger_v2 cublasSger
#define cublasSgemm_v2 cublasSgemm
#define cublasDaxpy_v2 cublasDaxpy
#define cublasDscal_v2 cublasDscal
#define cublasDcopy_v2 cublasDcopy
#define cublasDswap_v2 cublasDswap
#define cublasDrot_v2 cublasDrot
#define cublasDdot_v2 cublasDdot
#define cublasDasum_v2 cublasDasum
#define cublasDnrm2_v2 cublasDnrm2
#define cublasDgemv_v2 cublasDgemv
#define cublasDger_v2 cublasDger
#define cublasDgemm_v2 cublasDgemm
#define cublasIsamax_v2 cublasIsamax
#define cublasIsamin_v2 cublasIsamin
#define cublasIdamax_v2 cublasIdamax
#define cublasIdamin_v2 cublasIdamin
