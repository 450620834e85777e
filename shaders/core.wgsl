// What the IR's own operations need.

// WGSL rejects constant expressions that overflow or are not finite. A call makes them run-time ones.
fn run_time_u32(x: u32) -> u32 {
  return x;
}

fn f32_from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn halves_from_word(bits: u32) -> vec2h {
  return bitcast<vec2h>(bits);
}

fn halves_from_words(bits: vec2u) -> vec4h {
  return bitcast<vec4h>(bits);
}

struct EightWords {
  low: vec4u,
  high: vec4u,
}

// The high word of a * b + c. No partial sum of these 16-bit halves can overflow.
fn mad_high(a: u32, b: u32, c: u32) -> u32 {
  let a_low = a & 0xffffu;
  let a_high = a >> 16u;
  let b_low = b & 0xffffu;
  let b_high = b >> 16u;
  let first = a_high * b_low + ((a_low * b_low + (c & 0xffffu)) >> 16u) + (c >> 16u);
  let second = a_low * b_high + (first & 0xffffu);
  return a_high * b_high + (first >> 16u) + (second >> 16u);
}

fn mul_high(a: u32, b: u32) -> u32 {
  return mad_high(a, b, 0u);
}

// The number of an allocation's buffer, its first byte there, and its size, which is zero where the id names none.
fn table_entry(id: u32) -> vec4u {
  let row = id - FIRST_ALLOCATION_ID;
  let entry = allocation_table[row];
  return vec4u(entry.xy, select(0u, entry.z, row < arrayLength(&allocation_table)), 0u);
}

// Where an allocation lies in its slab, in words. Its size is rounded up to 16 bytes, as its place is.
fn allocation_start(id: u32) -> u32 {
  return allocation_table[id - FIRST_ALLOCATION_ID].y / 4u;
}

fn allocation_words(id: u32) -> u32 {
  return max((allocation_table[id - FIRST_ALLOCATION_ID].z + 15u) / 16u, 1u) * 4u;
}
