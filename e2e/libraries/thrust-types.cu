// Vectors, pointers, references, iterators, policies, random numbers and complex numbers.
#include <thrust/device_vector.h>

#include "thrust-common.h"

#include <thrust/complex.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>
#include <thrust/universal_vector.h>
#include <thrust/zip_function.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <list>
#include <string>

using namespace thrust::placeholders;

template <typename Vector>
void edit() {
  Vector v(5, 3);
  v.push_back(v[0] + 1);
  v.insert(v.begin() + 1, 2, 9);
  const int more[] = {7, 8};
  v.insert(v.begin(), more, more + 2);
  v.erase(v.begin() + 4, v.begin() + 6);
  v.pop_back();
  v[1] = v[2], v[2] += 10, v[3]++, --v[4];
  v.resize(9);
  v.resize(40000, 258);
  v.shrink_to_fit();
  show("edited", v.begin(), v.begin() + 11);
  Vector moved = std::move(v), copied = moved;
  show("whole", ALL(copied));
  copied.assign(3, -1);
  copied.swap(moved);
  std::cout << v.size() << ' ' << moved.front() << ' ' << copied.back() << ' ' << (moved == thrust::host_vector<int>(3, -1)) << '\n';
}

struct Point {
  float x = 1, y = 2;
};

void pointersAndCopies() {
  const thrust::device_ptr<int> memory = thrust::device_malloc<int>(6);
  const std::list<short> list = {5, 1, 4, 1, 5, 9};
  thrust::copy(ALL(list), memory);
  int* raw = thrust::raw_pointer_cast(&memory[2]);
  *thrust::device_pointer_cast(raw) = 6;
  std::vector<double> converted;
  thrust::copy_n(thrust::make_reverse_iterator(memory + 6), 5, std::back_inserter(converted));
  show("converted", ALL(converted));
  thrust::device_free(memory);
  show("list", thrust::reduce(ALL(list), 0));

  const thrust::device_vector<Point> points(3);
  show("constructed", Point(points[2]).y);

  thrust::host_vector<std::string> words;
  for (int value : drawn(100, 1000)) words.push_back(std::to_string(value) + " and enough text to need the heap");
  thrust::sort(ALL(words));
  words.erase(thrust::unique(ALL(words)), words.end());
  std::cout << words.size() << ' ' << words[0] << ' ' << words.back() << '\n';

  try {
    thrust::device_vector<int> tooLarge(1ull << 45);
  } catch (const std::bad_alloc&) {
    puts("bad_alloc");
  }
}

void tuples() {
  int whole;
  float part;
  thrust::tie(whole, part) = thrust::make_tuple(3, 0.5);
  const auto [first, second] = thrust::make_pair(whole, part);
  thrust::host_vector<thrust::pair<int, float>> pairs(2, {first, second});
  pairs[1].second = 0.25f;
  std::sort(ALL(pairs));
  std::cout << thrust::get<1>(pairs[0]) << ' ' << (thrust::make_tuple(1, 2, 3) < thrust::make_tuple(1, 3, 0)) << '\n';
}

__global__ void sortRows(int* rows, int width) {
  int* row = rows + threadIdx.x * width;
  thrust::sort(thrust::seq, row, row + width);
  row[0] = thrust::reduce(thrust::seq, row, thrust::unique(thrust::seq, row, row + width));
}

struct Draw {
  __host__ __device__ float operator()(int i) const {
    thrust::default_random_engine engine(7);
    engine.discard(i * 1000003);
    return thrust::uniform_int_distribution<int>(-5, 1000)(engine) + thrust::uniform_real_distribution<float>(0, 1024)(engine);
  }
};

void policiesAndLambdas() {
  thrust::device_vector<int> values = drawn(200, 50), out(200);
  int* raw = values.data().get();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const auto scale = [&](int by) { thrust::transform(thrust::cuda::par.on(stream), raw, raw + 200, raw, _1 * by); };
  scale(3);
  thrust::for_each_n(thrust::device, thrust::make_counting_iterator(0), 100, [=] __device__(int i) { raw[2 * i] += i; });
  sortRows<<<1, 2>>>(raw, 100);
  show("rows", ALL(values));

  const auto everyOther = thrust::make_permutation_iterator(values.begin(), thrust::make_transform_iterator(thrust::make_counting_iterator(0), 2 * _1));
  const auto pairs = thrust::make_zip_iterator(everyOther, out.rbegin());
  thrust::for_each(pairs, pairs + 100, thrust::make_zip_function([] __host__ __device__(int from, int& to) { to = from + 1; }));
  thrust::copy(everyOther, everyOther + 50, thrust::make_transform_output_iterator(out.begin(), -_1));
  show("iterators", ALL(out));

  thrust::universal_vector<float> managed(50);
  thrust::tabulate(ALL(managed), Draw());
  for (float& value : managed) value = int(value);
  show("random", ALL(managed));

  thrust::sequence(ALL(out));
  thrust::shuffle(ALL(out), thrust::default_random_engine(3));
  thrust::host_vector<int> shuffled = out;
  show("is_sorted after a shuffle", thrust::is_sorted(ALL(shuffled)));
  thrust::sort(ALL(shuffled));
  show("sorted again", ALL(shuffled));
}

void numbers() {
  thrust::minstd_rand0 engine;
  engine.discard(9999);
  thrust::normal_distribution<float> normal(1, 2);
  const unsigned tenThousandth = engine();
  printf("%u", tenThousandth);
  for (int i = 0; i < 4; i++) printf(" %.4f", normal(engine));

  using Complex = thrust::complex<float>;
  const Complex z(-1.5f, 2), w(0.5f, -0.25f);
  for (Complex c : {z * w - 2.0f, z / w, thrust::sqrt(z), thrust::exp(z), thrust::pow(z, w), thrust::sin(z), thrust::tan(w), thrust::tanh(z)})
    printf(" %.4f%+.4fi", c.real(), c.imag());
  const thrust::device_vector<Complex> many(10, z);
  std::cout << ' ' << thrust::reduce(ALL(many)) << ' ' << thrust::abs(z) << '\n';
}

int main() {
  edit<thrust::device_vector<int>>();
  edit<thrust::host_vector<int>>();
  pointersAndCopies();
  tuples();
  policiesAndLambdas();
  numbers();
}
