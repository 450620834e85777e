// The copy behind every memcpy_async. It is over when it returns, so that a wait has only to order threads.
#pragma once

namespace cuda {

// A size with the promise that it, and both pointers, are multiples of the alignment.
template <size_t alignment>
struct aligned_size_t {
  static constexpr size_t align = alignment;
  size_t value;
  WARPLOOM_BOTH explicit constexpr aligned_size_t(size_t size) : value(size) {}
  WARPLOOM_BOTH constexpr operator size_t() const { return value; }
};

}  // namespace cuda

namespace __warploom {

template <typename Size> constexpr size_t promised_alignment = 1;
template <size_t alignment> constexpr size_t promised_alignment<cuda::aligned_size_t<alignment>> = alignment;

template <typename T> constexpr size_t pointee_alignment = alignof(T);
template <> inline constexpr size_t pointee_alignment<void> = 1;

template <size_t unit>
WARPLOOM_DEVICE void copy_units(void* to, const void* from, size_t bytes, size_t rank, size_t threads) {
  typedef typename Carrier<unit>::Type __attribute__((may_alias)) Unit;
  for (size_t i = rank; i < bytes / unit; i += threads) ((Unit*)to)[i] = ((const Unit*)from)[i];
}

// Does the share of one of `threads` threads. Stores narrower than a word are slow, so words go first where they can.
template <typename To, typename From, typename Size>
WARPLOOM_DEVICE void copy_share(To* to, const From* from, Size size, size_t rank, size_t threads) {
  constexpr size_t promised = promised_alignment<Size>;
  const size_t bytes = size;
  if constexpr (promised >= 4) {
    copy_units<(promised < 16 ? promised : 16)>(to, from, bytes, rank, threads);
  } else {
    const bool isAligned = (pointee_alignment<To> >= 4 && pointee_alignment<From> >= 4) || ((size_t)to | (size_t)from) % 4 == 0;
    const size_t inWords = isAligned ? bytes / 4 * 4 : 0;
    copy_units<4>(to, from, inWords, rank, threads);
    copy_units<1>((char*)to + inWords, (const char*)from + inWords, bytes - inWords, rank, threads);
  }
}

}  // namespace __warploom
