#include <thrust/device_vector.h>

#include "thrust-common.h"

using namespace thrust::placeholders;

struct AddProduct {
  template <typename Tuple>
  __host__ __device__ void operator()(Tuple t) { thrust::get<0>(t) += thrust::get<1>(t) * thrust::get<2>(t); }
};

struct Seven {
  __host__ __device__ int operator()() { return 7; }
};

template <template <typename...> class Vector>
void test(int n) {
  const Vector<int> a = drawn(n, 100, -50), b = drawn(n, 9, 1, 2);
  Vector<int> out(n), map(n);
  Vector<float> reals(n);

  show("negate", out.begin(), thrust::transform(ALL(a), out.begin(), thrust::negate<int>()));
  show("placeholders", reals.begin(), thrust::transform(ALL(a), b.begin(), reals.begin(), 0.25f * _1 - _2 % 4));
  thrust::transform_if(ALL(a), b.begin(), out.begin(), thrust::square<int>(), IsOdd());
  show("transform_if", ALL(out));
  const auto zipped = thrust::make_zip_iterator(thrust::make_tuple(out.begin(), a.begin(), b.begin()));
  thrust::for_each(zipped, zipped + n, AddProduct());
  thrust::for_each_n(out.begin(), n / 2, _1 *= 3);
  show("for_each", ALL(out));
  thrust::fill(ALL(out), 4);
  thrust::generate_n(out.begin(), n / 3, Seven());
  thrust::replace(out.begin() + n / 4, out.end(), 7, -1);
  thrust::replace_if(ALL(out), b.begin(), _1 > 7, 0);
  show("fill, generate and replace", ALL(out));
  show("replace_copy_if", out.begin(), thrust::replace_copy_if(ALL(a), out.begin(), IsOdd(), 99));
  thrust::sequence(ALL(reals), 1.5f, -0.25f);
  show("sequence", ALL(reals));

  thrust::tabulate(ALL(map), _1 * 5 % n);
  show("gather", out.begin(), thrust::gather(ALL(map), a.begin(), out.begin()));
  thrust::scatter(ALL(b), map.begin(), out.begin());
  show("scatter", ALL(out));
  thrust::gather_if(ALL(map), b.begin(), a.begin(), out.begin(), IsOdd());
  thrust::scatter_if(ALL(a), map.begin(), thrust::make_transform_iterator(b.begin(), _1 == 4), out.begin());
  show("gather_if and scatter_if", ALL(out));
  thrust::reverse(ALL(out));
  thrust::swap_ranges(out.begin(), out.begin() + n / 2, map.begin());
  show("adjacent_difference", out.begin(), thrust::adjacent_difference(ALL(out), out.begin()));

  show("reduce", thrust::reduce(ALL(a)));
  show("reduce to a wider type", thrust::reduce(ALL(b), 1ll << 40));
  show("reduce with an operator", thrust::reduce(ALL(a), -1000, thrust::maximum<int>()));
  show("transform_reduce", thrust::transform_reduce(ALL(a), _1 * 0.5f, 1.0f, thrust::plus<float>()));
  show("inner_product", thrust::inner_product(ALL(a), b.begin(), 3));
  show("count", thrust::count(ALL(b), 3) + 10000 * thrust::count_if(ALL(a), IsOdd()));
  show("find", thrust::find(ALL(a), 49) - a.begin());
  show("find_if", thrust::find_if(ALL(a), _1 > 49) - a.begin());
  show("logical", thrust::all_of(ALL(b), _1 > 0) + 2 * thrust::any_of(ALL(b), _1 > 8) + 4 * thrust::none_of(ALL(b), _1 > 8));
  out = a;
  show("equal", thrust::equal(ALL(a), out.begin()));
  if (n > 0) out[n * 9 / 10] = 1000;
  show("mismatch", thrust::mismatch(ALL(a), out.begin()).second - out.begin());
  const auto extremes = thrust::minmax_element(ALL(a));
  show("minmax_element", (extremes.first - a.begin()) * 10000 + (extremes.second - a.begin()));
  show("max_element", thrust::max_element(ALL(b), thrust::greater<int>()) - b.begin());
}

MAIN(test)
