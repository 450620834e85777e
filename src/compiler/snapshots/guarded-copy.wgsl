// k, for blocks of 64 x 1 x 1 threads

struct Arguments {
  param0: u32,
  param1: u32,
  param2: u32,
}
var<immediate> args: Arguments;
@group(0) @binding(0) var<storage, read> array0: array<f32>;
@group(0) @binding(1) var<storage, read_write> array1: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (thread < args.param2) {
    let v0 = array0[u32(i32(args.param0) >> 2u) + thread];
    array1[u32(i32(args.param1) >> 2u) + thread] = v0;
  }
}
