#include "numbers.cuh"
#include <warploom/algorithms/histogram.cuh>

// histogram.ts plans launches by these sizes.
static_assert(kHistogramThreads == 256 && kSamplesAtOnce == 8 && kMostHistogramBlocks == 1024);

#define INTEGERS(name, T) \
  KERNEL(kHistogramThreads) count_##name(const T *samples, u32 n, u32 *counts, u32 bins, long long min, EvenScale scale) { \
    const auto binOf = [=](u32 i) { return scale.binOf(samples[i] - min); }; \
    countSamples(binOf, n, counts, bins); \
  }
INTEGERS(Uint8Array, unsigned char)
INTEGERS(Int8Array, signed char)
INTEGERS(Uint16Array, unsigned short)
INTEGERS(Int16Array, short)
INTEGERS(Uint32Array, u32)
INTEGERS(Int32Array, int)

KERNEL(kHistogramThreads) count_Float32Array(const float *samples, u32 n, u32 *counts, u32 bins, float min, float max, float scale) {
  const auto binOf = [=](u32 i) {
    const float sample = samples[i];
    return sample >= min && sample < max ? smaller(u32((sample - min) * scale), bins - 1) : kNoBin;
  };
  countSamples(binOf, n, counts, bins);
}
