// What the atomics are made of. The routines in src/compiler/wgsl apply these to an array.

// Thousands of threads that retry at once would queue ahead of the one that can go on. So past the failures that a
// warp alone explains, each idles for longer and longer. Gives zero, but only once the time is up.
fn back_off(failures: u32) -> u32 {
  var churn = failures;
  for (var left = (16u << (clamp(failures, 32u, 41u) - 32u)) - 16u; left != 0u; left--) {
    churn = churn * churn + 1u;
  }
  return churn & run_time_zero();
}

// WGSL has no fence between workgroups. So every coherent access leaves its result in `fence_pending`, stores being
// exchanges, and a fence makes the addresses of later accesses depend on all those results.
var<private> fence_pending: u32;
var<private> fence_offset: u32;
var<workgroup> fence_sink: atomic<u32>;

fn memory_fence() {
  fence_offset = fence_pending & run_time_zero();
  // Never true, but a barrier that follows must wait for the answer.
  if (fence_offset != 0u) {
    atomicStore(&fence_sink, 1u);
  }
}

// `global_locks` holds the locks, then the gates of counters, then the stalls of traders: LOCK_BYTES in all.
const GLOBAL_LOCK_COUNT = 262144u;
const GATE_COUNT = 65536u;
const STALL_COUNT = 65536u;

struct LockWait {
  attempts: u32,
  holder: u32,
  // The attempts since the holder last changed.
  idle: u32,
}

fn note_holder(wait: LockWait, holder: u32) -> LockWait {
  return LockWait(wait.attempts + 1u, holder, select(0u, wait.idle + 1u, holder == wait.holder));
}

// Below its top bit, a gate has room for the largest shares of two million threads.
const GATE_CLOSED = 0x80000000u;
const GATE_SHARE = 1023u;
const GATE_TRIES = 8u;

fn gate_of(at: u32) -> u32 {
  return GLOBAL_LOCK_COUNT + at % GATE_COUNT;
}

// Threads that wait to add to one cell pair off, which halves their number again and again. One lays its term out at a
// stall for a turn, and is done if another has taken it by then. A stall is four words: its state, the cell's index and
// the term. The state has the phase in its low two bits, then the array's number, and from bit 10 a count of its uses.
struct Trader {
  random: u32,
  // It picks among 2^spread stalls: more after meeting a crowd, fewer after meeting nobody.
  spread: u32,
  stall: u32,
  // The state in which it left its stall, or zero.
  offer: u32,
  wants_lock: bool,
  has_taken: bool,
  is_relieved: bool,
}

const STALL_FILLING = 1u;
const STALL_OPEN = 2u;
// An offer must outlast the accesses that it takes to find and accept it.
const STALL_LOOKS = 8u;
const SPREAD_IN_CROWD = 1;
const SPREAD_ALONE = -2;
const FIRST_SPREAD = 6u;
const LOCK_ODDS = 2u;

fn new_trader() -> Trader {
  return Trader(dot(current_block, vec3u(1031u, 1299709u, 15485863u)) + current_thread, FIRST_SPREAD, 0u, 0u, true, false, false);
}

// Gives the term that it has taken, if any.
fn trade(trader: ptr<function, Trader>, array_number: u32, at: u32, term: vec2u) -> vec2u {
  var own = *trader;
  var taken = vec2u();
  let is_offering = own.offer != 0u;
  var change = -1;
  own.has_taken = false;
  own.random = (own.random ^ (own.random >> 15u)) * 0x2c1b3c6du + 0x297a2d39u;
  if (!is_offering) {
    let pick = (own.random >> 16u) >> (16u - own.spread);
    own.stall = GLOBAL_LOCK_COUNT + GATE_COUNT + 4u * ((((at * 0x9e3779b1u) >> 16u) + pick * 9u) % STALL_COUNT);
    let state = atomicLoad(&global_locks[own.stall]);
    let fields = own.stall + 1u + (state & run_time_zero());
    let open = (state & ~1023u) | (array_number << 2u) | STALL_OPEN;
    if (state == open) {
      let cell = atomicLoad(&global_locks[fields]);
      taken = vec2u(atomicLoad(&global_locks[fields + 1u]), atomicLoad(&global_locks[fields + 2u]));
      if (cell == at) {
        let closed = (state | 1023u) + 1u + ((taken.x | taken.y) & run_time_zero());
        own.has_taken = atomicCompareExchangeWeak(&global_locks[own.stall], state, closed).exchanged;
        change = select(SPREAD_IN_CROWD, 0, own.has_taken);
      }
    } else if ((state & 3u) == 0u) {
      let claim = atomicCompareExchangeWeak(&global_locks[own.stall], state, state + STALL_FILLING);
      change = select(SPREAD_IN_CROWD, 0, claim.exchanged);
      if (claim.exchanged) {
        let filled = atomicExchange(&global_locks[fields], at) | atomicExchange(&global_locks[fields + 1u], term.x)
          | atomicExchange(&global_locks[fields + 2u], term.y);
        atomicStore(&global_locks[own.stall], open + (filled & run_time_zero()));
        own.offer = open;
      }
    } else if ((state & 3u) == STALL_FILLING) {
      change = 1;
    }
  }
  // This comes second, so that the subgroup's other lanes have had their chance.
  if (is_offering) {
    var state = own.offer;
    for (var looks = 0u; (looks < STALL_LOOKS) & (state == own.offer); looks++) {
      state = atomicLoad(&global_locks[own.stall + (state & run_time_zero())]);
    }
    let withdrawal = atomicCompareExchangeWeak(&global_locks[own.stall], own.offer, (own.offer | 1023u) + 1u);
    own.is_relieved = withdrawal.old_value != own.offer;
    own.offer = select(own.offer, 0u, withdrawal.exchanged);
    change = SPREAD_ALONE;
  }
  own.spread = u32(clamp(i32(own.spread) + change, 0, 16));
  own.wants_lock = (own.offer == 0u) & (((own.random >> 8u) & ((1u << own.spread) - 1u)) < LOCK_ODDS);
  *trader = own;
  return taken;
}

fn combine_smin(a: u32, b: u32) -> u32 { return u32(min(i32(a), i32(b))); }
fn combine_smax(a: u32, b: u32) -> u32 { return u32(max(i32(a), i32(b))); }
fn combine_float_add(a: u32, b: u32) -> u32 { return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b)); }

fn combine_increment(a: u32, times: u32, limit: u32) -> u32 {
  var count = a;
  for (var left = times; left != 0u; left--) {
    count = select(count + 1u, 0u, count >= limit);
  }
  return count;
}

fn combine_decrement(a: u32, times: u32, limit: u32) -> u32 {
  var count = a;
  for (var left = times; left != 0u; left--) {
    count = select(count - 1u, limit, (count == 0u) | (count > limit));
  }
  return count;
}

fn combine16_float_add(a: u32, b: u32) -> u32 { return atomic_sum_f16x2(a, b); }
fn combine16_bfloat_add(a: u32, b: u32) -> u32 { return atomic_sum_bf16x2(a, b); }
fn combine16_compare_exchange(a: u32, b: u32, c: u32) -> u32 { return select(a, c, a == b); }

fn is_below64(a: vec2u, b: vec2u, sign: u32) -> bool { return select((a.y ^ sign) < (b.y ^ sign), a.x < b.x, a.y == b.y); }

fn combine64_add(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, select(0u, 1u, a.x + b.x < a.x)); }
fn combine64_and(a: vec2u, b: vec2u) -> vec2u { return a & b; }
fn combine64_or(a: vec2u, b: vec2u) -> vec2u { return a | b; }
fn combine64_xor(a: vec2u, b: vec2u) -> vec2u { return a ^ b; }
fn combine64_exchange(a: vec2u, b: vec2u) -> vec2u { return b; }
fn combine64_compare_exchange(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, c, all(a == b)); }
fn combine64_umin(a: vec2u, b: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0u)); }
fn combine64_umax(a: vec2u, b: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0u)); }
fn combine64_smin(a: vec2u, b: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0x80000000u)); }
fn combine64_smax(a: vec2u, b: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0x80000000u)); }
fn combine64_float_add(a: vec2u, b: vec2u) -> vec2u { return atomic_sum_f64(a, b); }

// Sums over the active lanes of a subgroup, and over those of them that come before this one.
fn lanes_total(a: u32) -> u32 { return subgroupAdd(a); }
fn lanes_before(a: u32) -> u32 { return subgroupExclusiveAdd(a); }
fn lanes_total_f32(a: u32) -> u32 { return bitcast<u32>(subgroupAdd(bitcast<f32>(a))); }
fn lanes_before_f32(a: u32) -> u32 { return bitcast<u32>(subgroupExclusiveAdd(bitcast<f32>(a))); }
fn lanes_total64(a: vec2u) -> vec2u { return from_limbs(subgroupAdd(to_limbs(a))); }
fn lanes_before64(a: vec2u) -> vec2u { return from_limbs(subgroupExclusiveAdd(to_limbs(a))); }

fn to_limbs(a: vec2u) -> vec3u {
  return vec3u(a.x & 0xffffu, a.x >> 16u, a.y);
}

fn from_limbs(limbs: vec3u) -> vec2u {
  return vec2u(limbs.x + (limbs.y << 16u), limbs.z + ((limbs.y + (limbs.x >> 16u)) >> 16u));
}

// Doubles are summed as integers, in eighths of the last place of the largest. Their sum must be zero or normal.
fn lanes_accept_f64(a: vec2u) -> bool {
  return (((a.y >> 20u) & 0x7ffu) - 64u < 0x7f0u - 64u) | ((a.x | (a.y << 1u)) == 0u);
}

fn lanes_total_f64(a: vec2u) -> vec2u {
  let top = subgroupMax((a.y >> 20u) & 0x7ffu);
  return from_fixed_point(lanes_total64(to_fixed_point(a, top)), top, subgroupAnd(a.y));
}

fn lanes_before_f64(a: vec2u) -> vec2u {
  let top = subgroupMax((a.y >> 20u) & 0x7ffu);
  return from_fixed_point(lanes_before64(to_fixed_point(a, top)), top, subgroupAnd(a.y));
}

fn to_fixed_point(a: vec2u, top: u32) -> vec2u {
  let field = (a.y >> 20u) & 0x7ffu;
  let digits = wide_shl(vec2u(a.x, (a.y & 0xfffffu) | (min(field, 1u) << 20u)), 3u);
  return wide_signed(wide_jam(digits, top - field), a.y);
}

fn from_fixed_point(sum: vec2u, top: u32, zero_signed_by: u32) -> vec2u {
  let size = wide_signed(sum, sum.y);
  let spare = wide_clz(size);
  let digits = wide_shl(size, spare);
  let up = ((digits.x & 0x7ffu) + 0x3ffu + ((digits.x >> 11u) & 1u)) >> 11u;
  let rounded = wide_add(wide_shr(digits, 11u), vec2u(up, ((top + 7u - spare) << 20u) | (sum.y & SIGN_BIT)));
  return select(rounded, vec2u(0u, zero_signed_by & SIGN_BIT), wide_is_zero(sum));
}

// The rest is for merging narrow stores in subgroups of 32.
fn pair_union(bits: u32) -> u32 {
  return bits | quadSwapX(bits);
}

fn quad_union(bits: u32) -> u32 {
  let pair = pair_union(bits);
  return pair | quadSwapY(pair);
}

// The mask and bits that a lane stores to its word, if its byte or half joins those of the lanes around it.
fn merge_narrow(address: u32, value: u32, bytes: u32, lane: u32) -> vec2u {
  let links = lanes_adjoining(address, bytes);
  var bits = value | (lane_ahead(value, 1u) << (8u * bytes));
  if (bytes == 1u) {
    bits |= lane_ahead(bits, 2u) << 16u;
  }
  let reach = min(bytes * lanes_in_stretch(links, lane), 4u);
  let shift = 8u * (address & 3u);
  let is_carried_on = (shift != 0u) & ((((links << 1u) >> lane) & 1u) != 0u);
  let mask = select((0xffffffffu >> (32u - 8u * reach)) << shift, 0u, is_carried_on);
  return vec2u(mask, (bits << shift) & mask);
}

// This lane and those that carry straight on from it. Dawn turns countTrailingZeros into twenty operations.
fn lanes_in_stretch(links: u32, lane: u32) -> u32 {
  let ahead = links >> lane;
  return countOneBits(ahead ^ (ahead + 1u));
}

// A lane's bit is set if the next lane is active and starts where it ends.
fn lanes_adjoining(address: u32, bytes: u32) -> u32 {
  return subgroupBallot(subgroupShuffleDown(address, 1u) == address + bytes).x & (subgroupBallot(true).x >> 1u);
}

fn lane_ahead(own: u32, distance: u32) -> u32 {
  return subgroupShuffleDown(own, distance);
}
