// The counter behind every barrier that is not the block's or a warp's.
#pragma once

namespace __warploom {

// The top bit of a counter is its phase, which flips when all have arrived.
constexpr unsigned phase_bit = 1u << 31;

template <bool isInBlock>
WARPLOOM_DEVICE unsigned add_in_order(unsigned* counter, unsigned amount) {
  if constexpr (isInBlock) asm volatile("atom.acq_rel.cta.add.u32 %0, [%1], %0;" : "+r"(amount) : "l"(counter) : "memory");
  else asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], %0;" : "+r"(amount) : "l"(counter) : "memory");
  return amount;
}

// Whether the phase in which `token` was read is over.
template <bool isInBlock>
WARPLOOM_DEVICE bool has_flipped(const unsigned* counter, unsigned token) {
  unsigned now;
  if constexpr (isInBlock) asm volatile("ld.acquire.cta.u32 %0, [%1];" : "=r"(now) : "l"(counter) : "memory");
  else asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(counter) : "memory");
  return (now ^ token) & phase_bit;
}

// Arrives at a counter that began at zero. The first member's share is such that all of them add up to the phase bit.
template <bool isInBlock>
WARPLOOM_DEVICE unsigned arrive(unsigned* counter, bool isFirst, unsigned members) {
  return add_in_order<isInBlock>(counter, isFirst ? phase_bit - (members - 1) : 1);
}

template <bool isInBlock>
WARPLOOM_DEVICE void wait(const unsigned* counter, unsigned token) {
  while (!has_flipped<isInBlock>(counter, token)) {}
}

}  // namespace __warploom
