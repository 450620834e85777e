#include <thrust/device_vector.h>

#include "thrust-common.h"

using namespace thrust::placeholders;

struct HasNegativeFirst {
  __host__ __device__ bool operator()(const thrust::tuple<int, int>& t) const { return thrust::get<0>(t) < 0; }
};

template <template <typename...> class Vector>
void test(int n) {
  const Vector<int> a = drawn(n, 100, -50), keys = drawn(n, 3, 0, 3);
  Vector<int> out(n), other(n);

  show("copy_if", out.begin(), thrust::copy_if(ALL(a), out.begin(), IsOdd()));
  const thrust::counting_iterator<int> zero(0);
  show("indices", out.begin(), thrust::copy_if(zero, zero + n, a.begin(), out.begin(), _1 > 40));
  out = keys;
  show("remove", out.begin(), thrust::remove(ALL(out), 1));
  out = a, other = keys;
  const auto zipped = thrust::make_zip_iterator(out.begin(), other.begin());
  show("remove_if of tuples", other.begin(), other.begin() + (thrust::remove_if(zipped, zipped + n, HasNegativeFirst()) - zipped));

  out = a;
  show("partition", thrust::partition(ALL(out), IsOdd()) - out.begin());
  show("partitioned", ALL(out));
  show("is_partitioned", thrust::is_partitioned(ALL(out), IsOdd()) + 2 * thrust::is_partitioned(ALL(a), IsOdd()));
  out = a;
  show("stable_partition", thrust::stable_partition(ALL(out), IsOdd()) - out.begin());
  show("partitioned", ALL(out));
  show("partition_copy", other.begin(), thrust::partition_copy(ALL(a), keys.begin(), out.begin(), other.begin(), IsOdd()).second);

  out = keys;
  show("unique", out.begin(), thrust::unique(ALL(out)));
  show("unique_count", thrust::unique_count(ALL(keys)));
  out = keys, other = a;
  const auto ends = thrust::unique_by_key(ALL(out), other.begin());
  show("unique_by_key: keys", out.begin(), ends.first);
  show("unique_by_key: values", other.begin(), ends.second);

  // In place, tuples give what they give elsewhere.
  out = other = keys;
  Vector<int> firsts(n);
  const auto nowhere = thrust::make_discard_iterator();
  const auto apart = thrust::reduce_by_key(ALL(keys), a.begin(), firsts.begin(), nowhere).first;
  thrust::reduce_by_key(zipped, zipped + n, a.begin(), zipped, nowhere);
  if (!thrust::equal(firsts.begin(), apart, out.begin())) puts("reduce_by_key of tuples in place is wrong");
}

MAIN(test)
