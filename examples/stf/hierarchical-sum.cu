#include <warploom/stf.cuh>

// For par(con(32, mem(128))): each team of 32 threads sums its share, and its first thread adds that to the total.
extern "C" __global__ void hierarchical_sum(stf::hierarchy th, stf::slice<const float> x, float* total) {
  float sum = 0;
  for (int i : th.partition(x.shape())) sum += x[i];

  auto team = th.inner();
  float* sums = team.storage<float>();
  sums[team.rank()] = sum;
  for (int half = team.size() / 2; half > 0; half /= 2) {
    team.sync();
    if (team.rank() < half) sums[team.rank()] += sums[team.rank() + half];
  }
  if (team.rank() == 0) atomicAdd(total, sums[0]);
}
