// k, for blocks of 64 x 1 x 1 threads
enable subgroups;
diagnostic(off, subgroup_uniformity);

struct Arguments {
  param0: u32,
  param1: u32,
}
var<immediate> args: Arguments;
@group(0) @binding(0) var<storage, read> array0: array<u32>;
@group(0) @binding(1) var<storage, read_write> array1: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(subgroup_id) warp: u32, @builtin(subgroup_invocation_id) lane: u32) {
  let thread = warp * 32u + lane;
  let v0 = thread + args.param0;
  let v1 = thread + args.param1;
  let v2 = array0[u32(i32(v0) >> 2u)];
  let r0 = (v2 >> ((v0 << 3u) & 31u)) & 255u;
  array1_store8_by_subgroup(u32(i32(v1) >> 2u), v1 & 3u, r0, lane);
}

fn array1_load(at: u32) -> u32 {
  let old = atomicLoad(&array1[at]);
  return old;
}

fn array1_store_bits(at: u32, mask: u32, bits: u32) {
  var old = array1_load(at);
  while ((old & mask) != bits) {
    let attempt = atomicCompareExchangeWeak(&array1[at], old, (old & ~mask) | bits);
    old = attempt.old_value;
    if (attempt.exchanged) {
      break;
    }
  }
}

fn array1_store(at: u32, value: u32) {
  atomicStore(&array1[at], value);
}

fn array1_store8_by_subgroup(at: u32, byte: u32, value: u32, lane: u32) {
  let bits = value << (8u * byte);
  let pair = bits | quadSwapX(bits);
  let word = pair | quadSwapY(pair);
  if (subgroupBallot((quadBroadcast(at, 0u) == at) & (byte == (lane & 3u))).x != 0xffffffffu) {
    array1_store_bits(at, 0xffu << (8u * byte), bits);
  } else if (byte == 0u) {
    array1_store(at, word);
  }
}
