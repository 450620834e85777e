// Merges two fault words into a gate: a word that the next shader can bind as a uniform.

@group(0) @binding(0) var<storage, read_write> first: u32;
@group(0) @binding(1) var<storage, read_write> second: u32;
@group(0) @binding(2) var<storage, read_write> gate: u32;

@compute @workgroup_size(1)
fn main() {
  gate = first | second;
}
