// Histograms of one or several interleaved channels. There is one level more than there are bins.
#pragma once

#include <warploom/algorithms/histogram.cuh>

#include "../detail/device_calls.cuh"
#include "../thread/thread_search.cuh"

namespace cub {
namespace detail {

template <class T, bool = std::is_integral_v<T>> struct EvenBins {
  T lower, upper;
  unsigned bins;
  T scale = T(bins) / (upper - lower);

  bool isValid() const { return true; }
  WARPLOOM_DEVICE unsigned operator()(T sample) const {
    return sample >= lower && sample < upper ? min(unsigned((sample - lower) * scale), bins - 1) : algorithms::kNoBin;
  }
};

template <class T> struct EvenBins<T, true> {
  using Wide = unsigned long long;
  T lower, upper;
  unsigned bins;
  Wide width = Wide(upper) - Wide(lower);
  algorithms::EvenScale scale = algorithms::EvenScale::of(width ? width : 1, bins);

  bool isValid() const { return width <= ~0ull / bins; }
  WARPLOOM_DEVICE unsigned operator()(T sample) const {
    if (sample < lower || sample >= upper) return algorithms::kNoBin;
    const Wide offset = Wide(sample) - Wide(lower);
    return sizeof(T) > 4 && width >> 32 ? offset * bins / width : scale.binOf(offset);
  }
};

template <class Level> struct RangeBins {
  const Level *levels;
  unsigned bins;

  bool isValid() const { return true; }
  WARPLOOM_DEVICE unsigned operator()(Level sample) const { return UpperBound(levels, bins + 1, sample) - 1; }
};

// A rectangle of pixels, whose rows start `stride` samples apart.
struct Pixels {
  size_t width, height, stride;
};

template <class In, class Bins, unsigned kChannels> struct BinOfPixel {
  In samples;
  Bins bins;
  unsigned channel, width, gap;
  WARPLOOM_DEVICE unsigned operator()(unsigned i) {
    return bins(ValueOf<In>(samples[i * kChannels + channel + (gap ? i / width * gap : 0)]));
  }
};

template <int kChannels, int kActive, class In, class Counter, class BinsOf>
cudaError_t histograms(void *scratch, size_t &bytes, In samples, Counter *const *counts, const int *levels, Pixels pixels,
                       BinsOf binsOf, cudaStream_t stream) {
  const unsigned gap = pixels.height > 1 ? pixels.stride - pixels.width * kChannels : 0;
  for (unsigned channel = 0; channel < kActive; ++channel) {
    if (levels[channel] < 2) return cudaErrorInvalidValue;
    const auto bins = binsOf(channel, unsigned(levels[channel] - 1));
    if (!bins.isValid()) return cudaErrorInvalidValue;
    const BinOfPixel<In, std::remove_const_t<decltype(bins)>, kChannels> binOf{samples, bins, channel, unsigned(pixels.width), gap};
    if (cudaError_t status = algorithms::histogram(scratch, bytes, binOf, pixels.width * pixels.height, counts[channel], bins.bins, stream))
      return status;
  }
  return cudaSuccess;
}

} // namespace detail

struct DeviceHistogram {
  template <int kChannels, int kActive, class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(MultiHistogramEven, In samples, Counter *const *counts, const int *levels, const Level *lower, const Level *upper,
                    size_t width, size_t height, size_t strideBytes) {
    using Sample = detail::ValueOf<In>;
    using T = typename std::conditional_t<detail::kIsNarrowFloat<Sample>, std::common_type<float>, std::common_type<Level, Sample>>::type;
    const auto binsOf = [&](int channel, unsigned bins) { return detail::EvenBins<T>{T(lower[channel]), T(upper[channel]), bins}; };
    return detail::histograms<kChannels, kActive>(scratch, bytes, samples, counts, levels, {width, height, strideBytes / sizeof(Sample)}, binsOf, stream);
  }

  template <int kChannels, int kActive, class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(MultiHistogramRange, In samples, Counter *const *counts, const int *levels, Level *const *bounds, size_t width,
                    size_t height, size_t strideBytes) {
    const auto binsOf = [&](int channel, unsigned bins) { return detail::RangeBins<std::remove_const_t<Level>>{bounds[channel], bins}; };
    const detail::Pixels pixels{width, height, strideBytes / sizeof(detail::ValueOf<In>)};
    return detail::histograms<kChannels, kActive>(scratch, bytes, samples, counts, levels, pixels, binsOf, stream);
  }

  template <int kChannels, int kActive, class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(MultiHistogramEven, In samples, Counter *const *counts, const int *levels, const Level *lower, const Level *upper, size_t n) {
    return MultiHistogramEven<kChannels, kActive>(scratch, bytes, samples, counts, levels, lower, upper, n, size_t(1), size_t(0), stream);
  }
  template <int kChannels, int kActive, class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(MultiHistogramRange, In samples, Counter *const *counts, const int *levels, Level *const *bounds, size_t n) {
    return MultiHistogramRange<kChannels, kActive>(scratch, bytes, samples, counts, levels, bounds, n, size_t(1), size_t(0), stream);
  }

  template <class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(HistogramEven, In samples, Counter *counts, int levels, Level lower, Level upper, size_t width, size_t height, size_t strideBytes) {
    return MultiHistogramEven<1, 1>(scratch, bytes, samples, &counts, &levels, &lower, &upper, width, height, strideBytes, stream);
  }
  template <class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(HistogramEven, In samples, Counter *counts, int levels, Level lower, Level upper, size_t n) {
    return MultiHistogramEven<1, 1>(scratch, bytes, samples, &counts, &levels, &lower, &upper, n, stream);
  }
  template <class In, class Counter, class Level>
  WARPLOOM_CUB_CALL(HistogramRange, In samples, Counter *counts, int levels, Level *bounds, size_t width, size_t height, size_t strideBytes) {
    return MultiHistogramRange<1, 1>(scratch, bytes, samples, &counts, &levels, &bounds, width, height, strideBytes, stream);
  }
  template <class In, class Counter, class Level> WARPLOOM_CUB_CALL(HistogramRange, In samples, Counter *counts, int levels, Level *bounds, size_t n) {
    return MultiHistogramRange<1, 1>(scratch, bytes, samples, &counts, &levels, &bounds, n, stream);
  }
};

} // namespace cub
