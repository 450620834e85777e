#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <random>

using namespace std::chrono;

int main() {
  const int64_t least = std::max(-INT64_MAX, INT64_C(1) << 63);
  const time_point<system_clock> now = high_resolution_clock::now();
  const long ticks = (now + seconds(1) - now).count();
  printf("%" PRId64 " %lu %ld %ld %f\n", least, (unsigned long)std::default_random_engine()(), ticks,
         system_clock::to_time_t(system_clock::from_time_t(make_int2(6, 7).y)), __half2float(__float2half(1 / 3.f)));
}
