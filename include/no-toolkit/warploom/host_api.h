// Host code is parsed and then dropped. These declarations let a whole program, main() and all, be compiled as it is.
#pragma once

typedef enum cudaError { cudaSuccess } cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

// What <<<grid, block>>> calls; which of the two depends on clang's version.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);

const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

#define WARPLOOM_HOST_CALL(name) \
  template <typename... Arguments> cudaError_t cuda##name(const Arguments&...) { return cudaSuccess; }
WARPLOOM_HOST_CALL(Malloc) WARPLOOM_HOST_CALL(MallocHost) WARPLOOM_HOST_CALL(MallocManaged)
WARPLOOM_HOST_CALL(Free) WARPLOOM_HOST_CALL(FreeHost) WARPLOOM_HOST_CALL(Memset) WARPLOOM_HOST_CALL(MemsetAsync)
WARPLOOM_HOST_CALL(Memcpy) WARPLOOM_HOST_CALL(MemcpyAsync)
WARPLOOM_HOST_CALL(MemcpyToSymbol) WARPLOOM_HOST_CALL(MemcpyFromSymbol)
WARPLOOM_HOST_CALL(GetLastError) WARPLOOM_HOST_CALL(PeekAtLastError)
WARPLOOM_HOST_CALL(GetDevice) WARPLOOM_HOST_CALL(SetDevice) WARPLOOM_HOST_CALL(GetDeviceCount)
WARPLOOM_HOST_CALL(DeviceSynchronize) WARPLOOM_HOST_CALL(DeviceReset)
WARPLOOM_HOST_CALL(StreamCreate) WARPLOOM_HOST_CALL(StreamSynchronize) WARPLOOM_HOST_CALL(StreamDestroy)
WARPLOOM_HOST_CALL(EventCreate) WARPLOOM_HOST_CALL(EventRecord) WARPLOOM_HOST_CALL(EventSynchronize)
WARPLOOM_HOST_CALL(EventElapsedTime) WARPLOOM_HOST_CALL(EventDestroy)
#undef WARPLOOM_HOST_CALL
