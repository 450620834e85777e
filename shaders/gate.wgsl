// Decides on the device whether a dispatch runs: it gets no workgroups if a kernel that it depends on has faulted.

struct Gate {
  // First, like a status buffer's fault word, so that a gate can be the cause of another.
  faulted: u32,
  workgroups: array<u32, 3>,
}

struct Request {
  workgroups: vec3u,
  // The gate already holds the verdict of another cause.
  continues: u32,
}

@group(0) @binding(0) var<storage, read_write> cause: u32;
@group(0) @binding(1) var<storage, read_write> gate: Gate;
@group(1) @binding(0) var<uniform> request: Request;

@compute @workgroup_size(1)
fn main() {
  let faulted = cause | (gate.faulted * request.continues);
  let size = select(request.workgroups, vec3u(), faulted != 0u);
  gate = Gate(faulted, array(size.x, size.y, size.z));
}
