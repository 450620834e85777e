// The exceptions that stand for CUDA's error codes.
#pragma once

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
      return std::string(cudaGetErrorName(cudaError_t(code))) + ": " + cudaGetErrorString(cudaError_t(code));
    }
  } category;
  return category;
}

namespace detail {

class bad_alloc : public std::bad_alloc {
  std::string message;

public:
  explicit bad_alloc(const std::string& cause) : message("std::bad_alloc: " + cause) {}
  const char* what() const noexcept override { return message.c_str(); }
};

}  // namespace detail
}  // namespace system

using system::cuda_category;
using system::error_category;
using system::error_code;
using system::system_error;

namespace detail {

[[noreturn]] __attribute__((noinline)) inline void fail(cudaError_t status, const char* what) {
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw system::detail::bad_alloc(cuda_category().message(status));
  throw system_error(status, cuda_category(), what);
}

inline void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess) fail(status, what);
}

}  // namespace detail
}  // namespace thrust
