// What the atomics are made of. src/compiler/wgsl/array-routines.ts writes the functions that apply these to an array.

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

const SHARED_LOCK_COUNT = 32u;
var<workgroup> shared_locks: array<atomic<u32>, SHARED_LOCK_COUNT>;

fn combine_smin(a: u32, b: u32) -> u32 { return u32(min(i32(a), i32(b))); }
fn combine_smax(a: u32, b: u32) -> u32 { return u32(max(i32(a), i32(b))); }
fn combine_increment(a: u32, limit: u32) -> u32 { return select(a + 1u, 0u, a >= limit); }
fn combine_decrement(a: u32, limit: u32) -> u32 { return select(a - 1u, limit, (a == 0u) | (a > limit)); }
fn combine_float_add(a: u32, b: u32) -> u32 { return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b)); }

fn combine16_float_add(a: u32, b: u32, c: u32) -> u32 { return atomic_sum_f16x2(a, b); }
fn combine16_bfloat_add(a: u32, b: u32, c: u32) -> u32 { return atomic_sum_bf16x2(a, b); }
fn combine16_compare_exchange(a: u32, b: u32, c: u32) -> u32 { return select(a, c, a == b); }

fn is_below64(a: vec2u, b: vec2u, sign: u32) -> bool { return select((a.y ^ sign) < (b.y ^ sign), a.x < b.x, a.y == b.y); }

fn combine64_add(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a + b + vec2u(0u, select(0u, 1u, a.x + b.x < a.x)); }
fn combine64_and(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a & b; }
fn combine64_or(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a | b; }
fn combine64_xor(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return a ^ b; }
fn combine64_exchange(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return b; }
fn combine64_compare_exchange(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, c, all(a == b)); }
fn combine64_umin(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0u)); }
fn combine64_umax(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0u)); }
fn combine64_smin(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(b, a, is_below64(a, b, 0x80000000u)); }
fn combine64_smax(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return select(a, b, is_below64(a, b, 0x80000000u)); }
fn combine64_float_add(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return atomic_sum_f64(a, b); }
