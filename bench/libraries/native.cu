// Times NVIDIA's own libraries on the operations of operations.ts. It reads a line such as `gemm 4096 4096`, and
// answers with the milliseconds of one run, timed as measure.ts does.
#include <cublas_v2.h>
#include <cufft.h>

#include <algorithm>
#include <chrono>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <functional>
#include <iostream>
#include <string>

template <class Status> void check(Status status) {
  if (status == 0) return;
  std::cerr << "a call failed with status " << int(status) << "\n";
  exit(1);
}

__global__ void makeNoise(float* data) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, mixed = i * 0x9e3779b1u;
  data[i] = ((mixed ^ mixed >> 15) * 0x85ebca6bu >> 8) / 16777216.0f;
}

double timeBatch(const std::function<void()>& run, int count) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; i++) run();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / count;
}

double measure(const std::function<void()>& run) {
  timeBatch(run, 1);
  double ms = timeBatch(run, 1);
  const int count = std::min(int(100 / ms) + 1, 100);
  for (int batch = 0; batch < 3; batch++) ms = std::min(ms, timeBatch(run, count));
  return ms;
}

int main() {
  const size_t floats = 1 << 27;
  float* arrays[5];
  for (float*& array : arrays) {
    check(cudaMalloc(&array, floats * sizeof(float)));
    makeNoise<<<floats / 256, 256>>>(array);
  }
  float *a = arrays[0], *b = arrays[1], *c = arrays[2], *d = arrays[3], *scratch = arrays[4];
  size_t bytes = floats * sizeof(float);
  cublasHandle_t blas;
  check(cublasCreate(&blas));

  std::string name;
  for (int n, columns; std::cin >> name >> n >> columns;) {
    std::function<void()> run;
    const float one = 1, zero = 0;
    cufftHandle plan;
    if (name == "fft") check(cufftPlan1d(&plan, columns, CUFFT_C2C, n));
    // cuBLAS's default is full single precision, without TF32.
    if (name == "gemm") run = [&] { check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n)); };
    if (name == "fft") run = [&] { check(cufftExecC2C(plan, (cufftComplex*)a, (cufftComplex*)c, CUFFT_FORWARD)); };
    if (name == "sort") run = [&] { check(cub::DeviceRadixSort::SortPairs(scratch, bytes, a, c, b, d, n)); };
    if (name == "scan") run = [&] { check(cub::DeviceScan::InclusiveSum(scratch, bytes, a, c, n)); };
    if (name.rfind("sum", 0) == 0) run = [&] { check(cub::DeviceReduce::Sum(scratch, bytes, a, c, n * columns)); };
    std::cout << (run ? measure(run) : 0) << std::endl;
  }
}
