// The exceptions that stand for CUDA's error codes.
#pragma once

#include <cstdio>
#include <new>
#include <string>
#include <system_error>

#include "config.h"

namespace thrust {
namespace system {

using std::error_category;
using std::error_code;
using std::system_error;

inline const error_category& cuda_category() {
  static const struct : error_category {
    const char* name() const noexcept override { return "cuda"; }
    std::string message(int code) const override {
      char text[256];
      snprintf(text, sizeof text, "%s: %s", cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
      return std::string().assign(text);
    }
  } category;
  return category;
}

namespace detail {

struct bad_alloc : std::bad_alloc {
  const char* what() const noexcept override { return "std::bad_alloc: cudaErrorMemoryAllocation: out of memory"; }
};

}  // namespace detail
}  // namespace system

using system::cuda_category;
using system::error_category;
using system::error_code;
using system::system_error;

namespace detail {

[[noreturn]] WARPLOOM_SHARED void fail(cudaError_t status, const char* what) {
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw system::detail::bad_alloc();
  throw system_error(status, cuda_category(), what);
}

WARPLOOM_SHARED void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess) fail(status, what);
}

}  // namespace detail
}  // namespace thrust
