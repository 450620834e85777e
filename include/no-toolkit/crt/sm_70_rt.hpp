// clang's own header includes this file, by this name, for the warp's match operations.
#pragma once

template <typename T>
WARPLOOM_DEVICE unsigned long long warploom_bits(T value) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "a warp matches 32- or 64-bit values");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename T>
WARPLOOM_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  return sizeof(T) == 4 ? __match32_any_sync(mask, warploom_bits(value)) : __match64_any_sync(mask, warploom_bits(value));
}

template <typename T>
WARPLOOM_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* same) {
  return sizeof(T) == 4 ? __match32_all_sync(mask, warploom_bits(value), same)
                        : __match64_all_sync(mask, warploom_bits(value), same);
}
