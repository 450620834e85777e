#include <warploom/stf.cuh>

extern "C" __global__ void saxpy(stf::loop loop, float a, const float* x, float* y) {
  loop.for_each([&](int i) { y[i] = a * x[i] + y[i]; });
}

extern "C" __global__ void sum(stf::loop loop, const float* x, stf::reduction<float, stf::sum> total) {
  float sum = total.identity();
  loop.for_each([&](int i) { sum += x[i]; });
  total.combine(sum);
}
