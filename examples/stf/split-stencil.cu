#include <warploom/stf.cuh>

// One step of the heat equation, with the edges held fixed.
extern "C" __global__ void diffuse(stf::loop loop, float rate, stf::slice<const float> u, stf::slice<float> next) {
  loop.for_each([&](int i, int j) {
    bool inside = i > 0 && j > 0 && i + 1 < u.extent(0) && j + 1 < u.extent(1);
    float flow = inside ? u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j) : 0;
    next(i, j) = u(i, j) + rate * flow;
  });
}
