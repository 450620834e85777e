// Parts the lanes of each subgroup in the ways that compiled code does, and counts the invocations that always find the
// company that a warp would have. Every branch has a side effect, so that none becomes a select.

struct Probe {
  width: u32,
  agreeing: atomic<u32>,
  sink: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> probe: Probe;

var<private> wrong: u32;

fn expect_lanes(lanes: u32) {
  wrong |= subgroupBallot(true).x ^ lanes;
}

fn return_early(lane: u32) {
  if (lane % 3u == 0u) {
    return;
  }
  atomicXor(&probe.sink, lane);
}

@compute WORKGROUP
fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let width = probe.width;
  let whole = 0xffffffffu >> (32u - width);
  wrong = subgroupAdd(1u) ^ width;
  expect_lanes(whole);

  if (lane % 2u == 0u) {
    atomicAdd(&probe.sink, 1u);
    expect_lanes(whole & 0x55555555u);
  } else {
    atomicMax(&probe.sink, lane);
  }
  expect_lanes(whole);

  for (var turn = 0u; turn <= lane; turn++) {
    expect_lanes(whole & (0xffffffffu << turn));
    if ((lane + turn) % 4u == 0u) {
      atomicAdd(&probe.sink, turn);
    }
  }
  expect_lanes(whole);

  for (var turn = 0u; turn < width; turn++) {
    if (atomicOr(&probe.sink, turn) % 4u == lane % 4u) {
      atomicAdd(&probe.sink, lane);
      break;
    }
  }
  expect_lanes(whole);

  switch (lane % 3u) {
    case 0u: { atomicAdd(&probe.sink, 1u); }
    case 1u: { atomicMin(&probe.sink, lane); }
    default: {}
  }
  expect_lanes(whole);

  return_early(lane);
  expect_lanes(whole);
  wrong |= subgroupShuffle(lane, width - 1u - lane) ^ (width - 1u - lane);
  atomicAdd(&probe.agreeing, u32(wrong == 0u));
}
