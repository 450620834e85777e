// Warp operations. `peer(own, row, lane)` is another lane's copy of a published word: a subgroup shuffle, or a read of
// the exchange. The compiler supplies it, and the EXCHANGE_ and BLOCK_ constants.

fn warp_members(members: u32, lane: u32) -> u32 {
  return members;
}

fn warp_shuffle(members: u32, lane: u32, own: u32, source: u32) -> u32 {
  return peer(own, 0u, source);
}

fn warp_ballot(members: u32, lane: u32, own: u32) -> u32 {
  var votes = 0u;
  for (var other = 0u; other < 32u; other++) {
    votes |= (peer(own, 0u, other) & 1u) << other;
  }
  return votes & members;
}

fn warp_match(members: u32, lane: u32, own: u32) -> u32 {
  var equal = 0u;
  for (var other = 0u; other < 32u; other++) {
    equal |= select(0u, 1u << other, peer(own, 0u, other) == own);
  }
  return equal & members;
}

fn combine_add(a: u32, b: u32) -> u32 { return a + b; }
fn combine_and(a: u32, b: u32) -> u32 { return a & b; }
fn combine_or(a: u32, b: u32) -> u32 { return a | b; }
fn combine_xor(a: u32, b: u32) -> u32 { return a ^ b; }
fn combine_umin(a: u32, b: u32) -> u32 { return min(a, b); }
fn combine_umax(a: u32, b: u32) -> u32 { return max(a, b); }

fn subgroup_members(mask: u32) -> u32 {
  return subgroupBallot(true).x & mask;
}

fn subgroup_ballot(members: u32, lane: u32, own: u32) -> u32 {
  return subgroupBallot(own != 0u).x & members;
}

fn subgroup_any(members: u32, lane: u32, own: u32) -> u32 { return u32(subgroupAny(own != 0u)); }
fn subgroup_add(members: u32, lane: u32, own: u32) -> u32 { return subgroupAdd(own); }
fn subgroup_and(members: u32, lane: u32, own: u32) -> u32 { return subgroupAnd(own); }
fn subgroup_or(members: u32, lane: u32, own: u32) -> u32 { return subgroupOr(own); }
fn subgroup_xor(members: u32, lane: u32, own: u32) -> u32 { return subgroupXor(own); }
fn subgroup_min(members: u32, lane: u32, own: u32) -> u32 { return subgroupMin(own); }
fn subgroup_max(members: u32, lane: u32, own: u32) -> u32 { return subgroupMax(own); }

fn subgroup_butterfly(own: u32, bits: u32) -> u32 {
  return subgroupShuffleXor(own, bits);
}

fn subgroup_peer(own: u32, row: u32, lane: u32) -> u32 {
  return subgroupShuffle(own, lane);
}

// Always zero. It is added to the index of each access that a warp's fence orders, and each fence changes it as far as
// the shader compiler can tell. Accesses on either side may then be to the same word, so they stay in order.
var<private> warp_offset: u32;

// The ballot keeps the branches before it from being merged with those after.
fn warp_fence() {
  warp_offset += subgroupBallot(true).x & run_time_zero();
}

// How many barriers the workgroup has passed. It picks the exchange's bank, and dates what is written there.
var<private> meetings: u32;

fn exchange_cell(meeting: u32, row: u32, thread: u32) -> u32 {
  return ((meeting % EXCHANGE_BANKS) * EXCHANGE_ROWS + row) * EXCHANGE_ROW_WORDS + thread;
}

fn exchange_publish(row: u32, word: u32) {
  exchange_store(exchange_cell(meetings, row, current_thread), word);
}

fn exchange_peer(own: u32, row: u32, lane: u32) -> u32 {
  return exchange_load(exchange_cell(meetings - 1u, row, (current_thread & ~31u) + lane));
}

// The last warp of a block may be short.
fn existing_lanes() -> u32 {
  return 0xffffffffu >> (32u - min(BLOCK_THREADS - (current_thread & ~31u), 32u));
}

fn exchange_attend() {
  exchange_publish(EXCHANGE_WORD_ROWS, meetings + 1u);
}

fn exchange_members(mask: u32) -> u32 {
  var present = 0u;
  for (var other = 0u; other < 32u; other++) {
    present |= select(0u, 1u << other, exchange_peer(0u, EXCHANGE_WORD_ROWS, other) == meetings);
  }
  return present & mask & existing_lanes();
}
