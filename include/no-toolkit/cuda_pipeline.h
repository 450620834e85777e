// The pipeline primitives. A copy is over when it returns, so one thread has nothing to wait for.
#pragma once

#include "warploom/shared_copy.h"

// `bytes` is 4, 8 or 16, and both pointers are aligned to it. The last `zeros` of them are cleared instead of copied.
WARPLOOM_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  if (zeros == 0 && bytes == 16) return __warploom::copy_units<16>(to, from, bytes, 0, 1);
  __warploom::copy_share((unsigned*)to, (const unsigned*)from, bytes - zeros, 0, 1);
  for (size_t i = bytes - zeros; i < bytes; ++i) ((char*)to)[i] = 0;
}

WARPLOOM_DEVICE void __pipeline_commit() {}
WARPLOOM_DEVICE void __pipeline_wait_prior(size_t) {}
