// The size of a warp, as macros that take an unused architecture.
#pragma once

#define CUB_LOG_WARP_THREADS(arch) (5)
#define CUB_WARP_THREADS(arch) (32)
#define CUB_PTX_LOG_WARP_THREADS (5)
#define CUB_PTX_WARP_THREADS (32)
#ifdef __CUDA_ARCH__
#define CUB_PTX_ARCH __CUDA_ARCH__
#else
#define CUB_PTX_ARCH 0
#endif
