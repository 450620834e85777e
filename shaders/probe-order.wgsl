// Threads hand words to each other with less than WGSL asks for: across a workgroup barrier in a storage buffer, and
// within a subgroup with no barrier at all. Each counts the words that were not the latest.

const THREADS = 256u;

struct Probe {
  zero: u32,
  stale: atomic<u32>,
  cells: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> probe: Probe;

var<workgroup> tile: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(subgroup_id) warp: u32, @builtin(subgroup_invocation_id) lane: u32) {
  let thread = warp * 32u + lane;
  let first = workgroup.x * THREADS;
  let zero = probe.zero;
  var stale = 0u;

  // The last warp never stores, so nothing but the barrier tells the compiler that it must load again.
  for (var turn = 1u; turn <= 16u; turn++) {
    if (warp < 7u) {
      probe.cells[first + thread] = turn;
    }
    workgroupBarrier();
    stale += u32(probe.cells[first + (thread + 97u) % 224u] != turn);
    workgroupBarrier();
  }

  var offset = 0u;
  for (var turn = 17u; turn <= 32u; turn++) {
    if ((lane + turn) % 2u == 0u) {
      tile[thread + offset] = turn;
      probe.cells[first + thread + offset] = turn;
    }
    offset += subgroupBallot(true).x & zero;
    if ((lane + turn) % 2u != 0u) {
      stale += u32(tile[(thread ^ 1u) + offset] != turn) + u32(probe.cells[first + (thread ^ 3u) + offset] != turn);
    }
    offset += subgroupBallot(true).x & zero;
  }
  atomicAdd(&probe.stale, stale);
}
