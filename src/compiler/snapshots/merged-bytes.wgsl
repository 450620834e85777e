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
  let v3 = v1 & 3u;
  let v4 = v3 << 3u;
  let v5 = lane;
  let v6 = lanes_adjoining(v1, 1u);
  let v7 = countTrailingZeros(~(v6 >> v5)) + 1u;
  let v8 = lane_ahead(r0, 1u);
  let v9 = r0 | (v8 << 8u);
  let v10 = lane_ahead(v9, 2u);
  let v11 = v3 != 0u;
  let v12 = ((((v6 << 1u) >> v5) & 1u) != 0u) & v11;
  let v13 = select(0xffffffffu, ~(0xffffffffu << ((v7 << 3u) & 31u)), v7 < 4u);
  let v14 = select(v13 << v4, 0u, v12);
  let v15 = ((v9 | (v10 << 16u)) << v4) & v14;
  array1_store_masked(u32(i32(v1) >> 2u), v14, v15);
}

fn lanes_adjoining(address: u32, bytes: u32) -> u32 {
  return subgroupBallot(subgroupShuffleDown(address, 1u) == address + bytes).x & (subgroupBallot(true).x >> 1u);
}

fn lane_ahead(own: u32, distance: u32) -> u32 {
  return subgroupShuffleDown(own, distance);
}

fn array1_store(at: u32, value: u32) {
  atomicStore(&array1[at], value);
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

fn array1_store_masked(at: u32, mask: u32, bits: u32) {
  if (mask == 0xffffffffu) {
    array1_store(at, bits);
  } else if (mask != 0u) {
    array1_store_bits(at, mask, bits);
  }
}
