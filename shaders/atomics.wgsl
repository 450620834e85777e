// Operations on a region of memory, which is an array of words. These are templates: `shared_memory_load2` is
// `REGION_load2` for that region, and `array0_update_with_smin` has `smin` for COMBINE. The compiler generates
// REGION_load, REGION_store and the native atomics.

fn REGION_load2(at: u32) -> vec2u {
  return vec2u(REGION_load(at), REGION_load(at + 1u));
}

fn REGION_load4(at: u32) -> vec4u {
  return vec4u(REGION_load2(at), REGION_load2(at + 2u));
}

fn REGION_store2(at: u32, value: vec2u) {
  REGION_store(at, value.x);
  REGION_store(at + 1u, value.y);
}

fn REGION_store4(at: u32, value: vec4u) {
  REGION_store2(at, value.xy);
  REGION_store2(at + 2u, value.zw);
}

// Clearing and then setting the bits would blend two threads' stores to one byte.
fn REGION_store_bits(at: u32, mask: u32, bits: u32) {
  var old = REGION_load(at);
  while ((old & mask) != bits) {
    let attempt = atomicCompareExchangeWeak(&REGION[at], old, (old & ~mask) | bits);
    old = attempt.old_value;
    if (attempt.exchanged) {
      break;
    }
  }
  OBSERVE(old);
}

// Where neighbouring lanes store a word's bytes, or its halves, in order, one plain store does for them all.
fn REGION_store8_by_subgroup(at: u32, byte: u32, value: u32, lane: u32) {
  let bits = value << (8u * byte);
  let pair = bits | quadSwapX(bits);
  let word = pair | quadSwapY(pair);
  if (subgroupBallot((quadBroadcast(at, 0u) == at) & (byte == (lane & 3u))).x != 0xffffffffu) {
    REGION_store_bits(at, 0xffu << (8u * byte), bits);
  } else if (byte == 0u) {
    REGION_store(at, word);
  }
}

fn REGION_store16_by_subgroup(at: u32, byte: u32, value: u32, lane: u32) {
  let bits = value << (8u * byte);
  let word = bits | quadSwapX(bits);
  if (subgroupBallot((quadSwapX(at) == at) & (byte == 2u * (lane & 1u))).x != 0xffffffffu) {
    REGION_store_bits(at, 0xffffu << (8u * byte), bits);
  } else if (byte == 0u) {
    REGION_store(at, word);
  }
}

fn local_memory_store_bits(at: u32, mask: u32, bits: u32) {
  local_memory_store(at, (local_memory_load(at) & ~mask) | bits);
}

fn REGION_compare_exchange(at: u32, expected: u32, value: u32) -> u32 {
  var old: u32;
  loop {
    let attempt = atomicCompareExchangeWeak(&REGION[at], expected, value);
    old = attempt.old_value;
    // A weak compare-and-swap may fail although the values were equal.
    if (attempt.exchanged | (old != expected)) {
      break;
    }
  }
  OBSERVE(old);
  return old;
}

// Thousands of threads that retry at once would queue ahead of the one that can go on. So past the failures that a
// warp alone explains, each idles for longer and longer. Gives zero, but only once the time is up.
fn back_off(failures: u32) -> u32 {
  var churn = failures;
  for (var left = (16u << (clamp(failures, 32u, 41u) - 32u)) - 16u; left != 0u; left--) {
    churn = churn * churn + 1u;
  }
  return churn & run_time_zero();
}

fn REGION_update(at: u32, value: u32) -> u32 {
  var old = REGION_load(at);
  for (var failures = 0u; ; failures++) {
    let updated = combine_COMBINE(old, value);
    if (updated == old) {
      break;
    }
    let attempt = atomicCompareExchangeWeak(&REGION[at], old, updated);
    old = attempt.old_value;
    if (attempt.exchanged) {
      break;
    }
    if (failures > 32u) {
      old = REGION_load(at + back_off(failures));
    }
  }
  OBSERVE(old);
  return old;
}

fn REGION_update16(at: u32, shift: u32, value: u32, replacement: u32) -> u32 {
  var old = REGION_load(at);
  loop {
    let half = combine16_COMBINE((old >> shift) & 0xffffu, value, replacement) & 0xffffu;
    let attempt = atomicCompareExchangeWeak(&REGION[at], old, (old & ~(0xffffu << shift)) | (half << shift));
    old = attempt.old_value;
    if (attempt.exchanged) {
      break;
    }
  }
  OBSERVE(old);
  return (old >> shift) & 0xffffu;
}

// The lock is taken and released within one iteration, so no lane spins while another of its subgroup holds it. It is
// odd while held, and each release counts it up, so a thread gives up only on a lock that stays in the same hands.
fn REGION_update64(at: u32, value: vec2u, replacement: vec2u) -> vec2u {
  var old: vec2u;
  var done = 0u;
  var holder = 0u;
  var idle = 0u;
  for (var attempts = 0u; (done == 0u) & (idle / LOCK_PATIENCE <= WAIT_LIMIT); attempts++) {
    let held = atomicOr(&LOCK[at], 1u + back_off(attempts));
    idle = select(0u, idle + 1u, held == holder);
    holder = held;
    if ((held & 1u) == 0u) {
      let low = at + (held & run_time_zero());
      let high = low + 1u;
      old = vec2u(atomicLoad(&REGION[low]), atomicLoad(&REGION[high]));
      let updated = combine64_COMBINE(old, value, replacement);
      // The release depends on both stores, which is the only way to order relaxed atomics. The exit depends on the
      // release, so that no compiler moves this branch behind the loop.
      let stored = atomicExchange(&REGION[low], updated.x) | atomicExchange(&REGION[high], updated.y);
      done = atomicAdd(&LOCK[at], 1u + (stored & run_time_zero()));
    }
  }
  if (done == 0u) {
    report_lock_timeout();
  }
  OBSERVE(done);
  return old;
}

// While a cell only rises, or only falls, its high word alone shows most values to be losers, with no lock.
fn REGION_extreme64_unseen(at: u32, value: vec2u, replacement: vec2u) -> vec2u {
  let high = REGION_load(at + 1u);
  if (combine64_COMBINE(vec2u(0u, high), vec2u(0u, value.y), replacement).y == value.y) {
    REGION_update64_with_COMBINE(at, value, replacement);
  }
  return vec2u();
}

// The words disagree for a moment, so this is for cells that nothing reads until the adding is over.
fn REGION_add64_unseen(at: u32, value: vec2u) -> vec2u {
  let low = REGION_atomicAdd(at, value.x);
  let high = value.y + select(0u, 1u, low + value.x < low);
  if (high != 0u) {
    REGION_atomicAdd(at + 1u, high);
  }
  return vec2u();
}

// Takes the sum out of the cell, adds to it, and puts it back; whatever arrived meanwhile is added in turn. Contenders
// merge their sums instead of retrying. For cells that nothing reads until the adding is over.
fn REGION_add_f32_unseen(at: u32, value: u32) -> u32 {
  var carried = value;
  while (carried != 0u) {
    let sum = bitcast<f32>(REGION_atomicExchange(at, 0u)) + bitcast<f32>(carried);
    carried = REGION_atomicExchange(at, bitcast<u32>(sum));
  }
  return 0u;
}

fn REGION_add_f32_by_subgroup(at: u32, value: u32) -> u32 {
  var share = value;
  if (subgroupAll(at == subgroupBroadcastFirst(at))) {
    let sum = bitcast<u32>(subgroupAdd(bitcast<f32>(value)));
    share = select(0u, sum, subgroupElect());
  }
  return REGION_add_f32_unseen(at, share);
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

const SHARED_LOCK_COUNT = 32u;
var<workgroup> shared_locks: array<atomic<u32>, SHARED_LOCK_COUNT>;

fn combine_smin(a: u32, b: u32) -> u32 { return u32(min(i32(a), i32(b))); }
fn combine_smax(a: u32, b: u32) -> u32 { return u32(max(i32(a), i32(b))); }
fn combine_increment(a: u32, limit: u32) -> u32 { return select(a + 1u, 0u, a >= limit); }
fn combine_decrement(a: u32, limit: u32) -> u32 { return select(a - 1u, limit, (a == 0u) | (a > limit)); }
fn combine_floatAdd32(a: u32, b: u32) -> u32 { return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b)); }
fn combine_floatAddExact32(a: u32, b: u32) -> u32 { return atomic_sum_exact_f32(a, b); }
fn combine_halfPairAdd(a: u32, b: u32) -> u32 { return atomic_sum_f16x2(a, b); }
fn combine_bfloatPairAdd(a: u32, b: u32) -> u32 { return atomic_sum_bf16x2(a, b); }

fn combine16_floatAdd16(a: u32, b: u32, c: u32) -> u32 { return atomic_sum_f16x2(a, b); }
fn combine16_bfloatAdd(a: u32, b: u32, c: u32) -> u32 { return atomic_sum_bf16x2(a, b); }
fn combine16_compareExchange(a: u32, b: u32, c: u32) -> u32 { return select(a, c, a == b); }

fn is_below64(a: vec2u, b: vec2u, sign: u32) -> bool { return select((a.y ^ sign) < (b.y ^ sign), a.x < b.x, a.y == b.y); }

fn combine64_add(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a + b + vec2u(0u, select(0u, 1u, a.x + b.x < a.x)); }
fn combine64_and(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a & b; }
fn combine64_or(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a | b; }
fn combine64_xor(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a ^ b; }
fn combine64_exchange(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return b; }
fn combine64_compareExchange(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, c, all(a == b)); }
fn combine64_umin(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0u)); }
fn combine64_umax(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0u)); }
fn combine64_smin(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0x80000000u)); }
fn combine64_smax(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0x80000000u)); }
fn combine64_floatAdd64(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return atomic_sum_f64(a, b); }
