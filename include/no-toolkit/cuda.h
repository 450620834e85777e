// Many programs include this header and call only the runtime API. The driver API's calls are not served.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION 12040
#endif

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
