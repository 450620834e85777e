#include <thrust/device_vector.h>

#include "thrust-common.h"

struct ByTens {
  __host__ __device__ bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

template <template <typename...> class Vector>
void test(int n) {
  const Vector<int> a = drawn(n, 1000, -500);
  Vector<int> keys = a, order(n), few = drawn(n / 3, 1500, -700, 5), out(2 * n);

  Vector<float> reals = drawn<float>(n, 1000, -500);
  // The two zeros are equal, so they keep their order.
  for (int i = 0; i < n; i += 100) reals[i] = i % 300 == 0 ? -0.0f : 0.0f;
  thrust::sequence(ALL(order));
  thrust::stable_sort_by_key(ALL(reals), order.begin(), thrust::greater<float>());
  show("descending floats", ALL(reals));
  show("their order", ALL(order));
  Vector<short> narrow = drawn<short>(n, 200, -100), follow = a;
  thrust::stable_sort_by_key(ALL(narrow), follow.begin());
  show("narrow keys", ALL(narrow));
  show("narrow values", ALL(follow));

  thrust::stable_sort(ALL(keys), ByTens());
  show("with a comparator", ALL(keys));
  show("is_sorted", thrust::is_sorted(ALL(keys), ByTens()) + 2 * thrust::is_sorted(ALL(keys)));
  Vector<char> letters = drawn<char>(n, 26, 'a');
  const auto zipped = thrust::make_zip_iterator(letters.begin(), keys.rbegin());
  thrust::stable_sort_by_key(zipped, zipped + n, order.begin());
  show("by tuples", ALL(keys));
  show("their order", ALL(order));

  thrust::stable_sort(ALL(keys), ByTens());
  thrust::stable_sort(ALL(few), ByTens());
  show("lower_bound", out.begin(), thrust::lower_bound(ALL(keys), ALL(few), out.begin(), ByTens()));
  show("upper_bound", out.begin(), thrust::upper_bound(ALL(keys), ALL(few), out.begin(), ByTens()));
  show("binary_search", out.begin(), thrust::binary_search(ALL(keys), ALL(few), out.begin(), ByTens()));
  const auto range = thrust::equal_range(ALL(letters), 'k');
  show("equal_range", (range.first - letters.begin()) * 10000 + (range.second - letters.begin()));
  show("merge", out.begin(), thrust::merge(ALL(keys), ALL(few), out.begin(), ByTens()));
  show("set_union", out.begin(), thrust::set_union(ALL(keys), ALL(few), out.begin(), ByTens()));
  show("set_intersection", out.begin(), thrust::set_intersection(ALL(keys), ALL(few), out.begin(), ByTens()));
  show("set_difference", out.begin(), thrust::set_difference(ALL(keys), ALL(few), out.begin(), ByTens()));
}

MAIN(test)
