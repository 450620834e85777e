#include <thrust/device_vector.h>

#include "thrust-common.h"

using namespace thrust::placeholders;

template <template <typename...> class Vector>
void test(int n) {
  const Vector<int> a = drawn(n, 100, -50);
  const Vector<unsigned> maps = drawn<unsigned>(n, 1 << 20);
  // Short runs, and then one that spans blocks.
  std::vector<int> runs = drawn(n, 2, 0, 3);
  for (int i = n / 5; i < n * 9 / 10; i++) runs[i] = 5;
  const Vector<int> keys = runs;
  Vector<int> out = a, keysOut(n);
  Vector<unsigned> composed(n);
  Vector<long long> wide(n);

  show("inclusive_scan in place", out.begin(), thrust::inclusive_scan(ALL(out), out.begin()));
  show("inclusive_scan in order", composed.begin(), thrust::inclusive_scan(ALL(maps), composed.begin(), Compose()));
  show("exclusive_scan to a wider type", wide.begin(), thrust::exclusive_scan(ALL(a), wide.begin(), 1ll << 33));
  show("transform_exclusive_scan", out.begin(), thrust::transform_exclusive_scan(ALL(a), out.begin(), _1 * _1, 5, thrust::plus<int>()));
  out = keys;
  show("inclusive_scan_by_key over its keys", out.begin(), thrust::inclusive_scan_by_key(ALL(out), a.begin(), out.begin()));
  show("exclusive_scan_by_key", out.begin(), thrust::exclusive_scan_by_key(ALL(keys), a.begin(), out.begin(), 100));

  keysOut = keys, out = a;
  const auto ends = thrust::reduce_by_key(ALL(keysOut), out.begin(), keysOut.begin(), out.begin());
  show("reduce_by_key in place: keys", keysOut.begin(), ends.first);
  show("reduce_by_key in place: totals", out.begin(), ends.second);
  show("run lengths", out.begin(),
       thrust::reduce_by_key(ALL(keys), thrust::make_constant_iterator(1), thrust::make_discard_iterator(), out.begin()).second);
}

MAIN(test)
