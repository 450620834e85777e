// What the Thrust programs share: their data, and a short line for each result.
#pragma once

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include <cstdio>
#include <vector>

#define ALL(vector) (vector).begin(), (vector).end()

// Numbers from `least` up to `least + count`.
template <typename T = int>
std::vector<T> drawn(int n, int count, int least = 0, unsigned seed = 1) {
  std::vector<T> values(n);
  for (T& value : values) value = int((seed = seed * 69069 + 1) >> 12) % count + least;
  return values;
}

// Prints a length, the first elements, and a digest of them all.
template <typename Iterator>
void show(const char* name, Iterator first, Iterator last) {
  std::vector<typename thrust::iterator_traits<Iterator>::value_type> values(last - first);
  thrust::copy(first, last, values.begin());
  printf("%s [%zu]", name, values.size());
  unsigned digest = 0;
  for (size_t i = 0; i < values.size(); i++) {
    if (i < 4) printf(" %.10g", double(values[i]));
    digest = digest * 31 + unsigned((long long)(values[i] * 4.0));
  }
  printf(" #%08x\n", digest);
}

inline void show(const char* name, double value) { printf("%s %.15g\n", name, value); }

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

// Composes the maps x -> a * x + b that the halves of a word stand for. This is associative and does not commute.
struct Compose {
  __host__ __device__ unsigned operator()(unsigned first, unsigned second) const {
    const unsigned a = (first >> 16 | 1) * (second >> 16 | 1), b = first * (second >> 16 | 1) + second;
    return a << 16 | (b & 0xffff);
  }
};

// Runs a test on no elements, on one, and on more than a block takes, on the device and then on the host.
#define MAIN(test)                            \
  int main() {                                \
    for (int n : {0, 1, 4099}) {              \
      printf("== device, %d\n", n);           \
      test<thrust::device_vector>(n);         \
    }                                         \
    printf("== host\n");                      \
    test<thrust::host_vector>(301);           \
  }
