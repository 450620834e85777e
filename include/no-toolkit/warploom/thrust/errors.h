// The exceptions that stand for CUDA's error codes.
#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

#include "config.h"

namespace thrust {
namespace system {

using std::error_category;
using std::error_code;

inline const error_category& cuda_category() {
  static const struct : error_category {
    const char* name() const noexcept override { return "cuda"; }
    std::string message(int code) const override {
      return std::string(cudaGetErrorName(cudaError_t(code))) + ": " + cudaGetErrorString(cudaError_t(code));
    }
  } category;
  return category;
}

class system_error : public std::runtime_error {
  int value;
  const error_category* category = nullptr;

public:
  // Thrust's own errors name no category, which keeps it and std::string out of programs that never ask for the code.
  system_error(cudaError_t status, const char* text) : runtime_error(text), value(status) {}
  system_error(error_code code, const std::string& what = "")
      : runtime_error((what.empty() ? "" : what + ": ") + code.message()), value(code.value()), category(&code.category()) {}
  system_error(int value, const error_category& category, const std::string& what = "") : system_error(error_code(value, category), what) {}
  error_code code() const noexcept { return {value, category ? *category : cuda_category()}; }
};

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
  char text[256];
  snprintf(text, sizeof text, "%s: %s: %s", what, cudaGetErrorName(status), cudaGetErrorString(status));
  throw system_error(status, text);
}

WARPLOOM_SHARED void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess) fail(status, what);
}

}  // namespace detail
}  // namespace thrust
