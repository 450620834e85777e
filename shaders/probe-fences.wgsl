// The message-passing litmus test, with the fence that kernels get: an address that depends on the access before it.
// Each invocation raises its message and then its flag, and reads those of an invocation of another workgroup in the
// opposite order. Nobody waits.

struct Probe {
  zero: u32,
  overtaken: atomic<u32>,
  // The messages, then the flags.
  cells: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read_write> probe: Probe;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
  let count = 64u * workgroups.x;
  let zero = probe.zero;
  let other = (id.x + 64u * (1u + id.x % (workgroups.x - 1u))) % count;
  var overtaken = false;
  for (var turn = 1u; turn <= 64u; turn++) {
    let sent = atomicExchange(&probe.cells[id.x], turn);
    atomicExchange(&probe.cells[count + id.x + (sent & zero)], turn);
    let flag = atomicLoad(&probe.cells[count + other]);
    let message = atomicLoad(&probe.cells[other + (flag & zero)]);
    overtaken = overtaken | (message < flag);
  }
  if (overtaken) {
    atomicAdd(&probe.overtaken, 1u);
  }
}
