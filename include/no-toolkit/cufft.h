// cuFFT in single precision, for C and C++. src/program serves these calls with warploom/algorithms.
#pragma once
#define _CUFFT_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 2
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 11200
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED
} cufftResult;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c
} cufftType;

#define WARPLOOM_FFT_LAYOUT \
  int rank, int* n, int* inembed, int istride, int idist, int* onembed, int ostride, int odist, cufftType type, int batch
#define WARPLOOM_SAME_LAYOUT rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftMakePlanMany(cufftHandle plan, WARPLOOM_FFT_LAYOUT, size_t* workSize);
cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output);

#ifdef __cplusplus
}
#endif

static inline cufftResult cufftPlanMany(cufftHandle* plan, WARPLOOM_FFT_LAYOUT) {
  cufftResult result = cufftCreate(plan);
  if (result != CUFFT_SUCCESS) return result;
  result = cufftMakePlanMany(*plan, WARPLOOM_SAME_LAYOUT, 0);
  if (result != CUFFT_SUCCESS) cufftDestroy(*plan);
  return result;
}

// Each transform allocates what it needs, so no plan needs a work area.
static inline cufftResult cufftEstimateMany(WARPLOOM_FFT_LAYOUT, size_t* workSize) { return *workSize = 0, CUFFT_SUCCESS; }
static inline cufftResult cufftGetSizeMany(cufftHandle plan, WARPLOOM_FFT_LAYOUT, size_t* workSize) { return *workSize = 0, CUFFT_SUCCESS; }
static inline cufftResult cufftGetSize(cufftHandle plan, size_t* workSize) { return *workSize = 0, CUFFT_SUCCESS; }
static inline cufftResult cufftSetAutoAllocation(cufftHandle plan, int isAutomatic) { return CUFFT_SUCCESS; }
static inline cufftResult cufftSetWorkArea(cufftHandle plan, void* area) { return CUFFT_SUCCESS; }
static inline cufftResult cufftGetVersion(int* version) { return *version = CUFFT_VERSION, CUFFT_SUCCESS; }

// The parameters follow the number of dimensions, the sizes in brackets, and the size of the batch.
#define WARPLOOM_UNBRACKET(...) __VA_ARGS__
#define WARPLOOM_FFT_PLANS(RANK, SIZES, BATCH, ...)                                                  \
  static inline cufftResult cufftPlan##RANK##d(cufftHandle* plan, __VA_ARGS__) {                     \
    int n[] = {WARPLOOM_UNBRACKET SIZES};                                                            \
    return cufftPlanMany(plan, RANK, n, 0, 1, 0, 0, 1, 0, type, BATCH);                              \
  }                                                                                                  \
  static inline cufftResult cufftMakePlan##RANK##d(cufftHandle plan, __VA_ARGS__, size_t* workSize) { \
    int n[] = {WARPLOOM_UNBRACKET SIZES};                                                            \
    return cufftMakePlanMany(plan, RANK, n, 0, 1, 0, 0, 1, 0, type, BATCH, workSize);                \
  }                                                                                                  \
  static inline cufftResult cufftGetSize##RANK##d(cufftHandle plan, __VA_ARGS__, size_t* workSize) { \
    return cufftGetSize(plan, workSize);                                                             \
  }                                                                                                  \
  static inline cufftResult cufftEstimate##RANK##d(__VA_ARGS__, size_t* workSize) { return cufftGetSize(0, workSize); }
WARPLOOM_FFT_PLANS(1, (nx), batch, int nx, cufftType type, int batch)
WARPLOOM_FFT_PLANS(2, (nx, ny), 1, int nx, int ny, cufftType type)
WARPLOOM_FFT_PLANS(3, (nx, ny, nz), 1, int nx, int ny, int nz, cufftType type)

#undef WARPLOOM_FFT_PLANS
#undef WARPLOOM_UNBRACKET
#undef WARPLOOM_SAME_LAYOUT
#undef WARPLOOM_FFT_LAYOUT
