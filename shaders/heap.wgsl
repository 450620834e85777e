// Arithmetic for src/compiler/lower/heap.ts.

// The granules that a block of `size` bytes takes, with its header. Beyond 4 GiB no heap has that many.
fn heap_length(size: vec2u) -> u32 {
  return select((max(size.x, 1u) - 1u) / 16u + 2u, 1u << 30u, size.y != 0u);
}

// The bits, in the word of granule `start`, of the granules from there to before `end`.
fn heap_mask(start: u32, end: u32) -> u32 {
  return (0xffffffffu >> (32u - min(end - start, 32u))) << (start & 31u);
}

// The granule after the last of those `taken` in the word of granule `start`.
fn heap_after(start: u32, taken: u32) -> u32 {
  return (start & ~31u) + firstLeadingBit(taken) + 1u;
}
