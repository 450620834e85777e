// What the shaders of warploom/stf share. Arguments become module-scope names, so all here are prefixed.

// WGSL rejects a constant that is not finite. A call makes it a run-time value.
fn stf_at_run_time(bits: u32) -> u32 {
  return bits;
}

// One member's indices of a partition: `count` of them, in tiles that start at `first`, `first + stride` and so on.
struct stf_Part {
  first: u32,
  count: u32,
  stride: u32,
}

// A `tile` of 0 is the blocked partition.
fn stf_part(tile: u32, total: u32, member: u32, members: u32) -> stf_Part {
  let size = select(tile, max(1u, (total + members - 1u) / members), tile == 0u);
  let tiles = (total + size - 1u) / size;
  let first = select(total, member * size, member < tiles);
  let stride = select(0xffffffffu, members * size, members < tiles);
  let beyond = total - first;
  return stf_Part(first, beyond / stride * size + min(size, beyond % stride), stride);
}

fn stf_deal(position: u32, tile: u32, stride: u32) -> u32 {
  if (tile == 0u) {
    return position;
  }
  return position / tile * stride + position % tile;
}

// A thread's way through a shape. Devices divide its rows; then each of three levels divides what is left.
struct stf_Walk {
  position: u32,
  extents: vec3u,
  rows: stf_Part,
  outer: stf_Part,
  middle: stf_Part,
  inner: stf_Part,
}

fn stf_walk(shape: vec3i, tiles: vec4u, member: vec4u, members: vec4u) -> stf_Walk {
  let extents = vec3u(max(shape, vec3i()));
  let rows = stf_part(tiles.x, extents.x, member.x, members.x);
  let outer = stf_part(tiles.y, rows.count * extents.y * extents.z, member.y, members.y);
  let middle = stf_part(tiles.z, outer.count, member.z, members.z);
  return stf_Walk(0u, extents, rows, outer, middle, stf_part(tiles.w, middle.count, member.w, members.w));
}

// The row-major index that a walk has reached. `tiles` is passed again because there it is a constant.
fn stf_index(walk: stf_Walk, tiles: vec4u) -> i32 {
  var index = walk.inner.first + stf_deal(walk.position, tiles.w, walk.inner.stride);
  index = walk.middle.first + stf_deal(index, tiles.z, walk.middle.stride);
  index = walk.outer.first + stf_deal(index, tiles.y, walk.outer.stride);
  let row_length = walk.extents.y * walk.extents.z;
  if (tiles.x != 0u) {
    index = stf_deal(index / row_length, tiles.x, walk.rows.stride) * row_length + index % row_length;
  }
  return i32(walk.rows.first * row_length + index);
}

fn stf_coordinates(walk: stf_Walk, tiles: vec4u) -> vec3i {
  let index = u32(stf_index(walk, tiles));
  let line = index / walk.extents.z;
  return vec3i(vec3u(line / walk.extents.y, line % walk.extents.y, index % walk.extents.z));
}

// The elements from `begin` to `end`, less a gap that opens at `first_end` and again every `period`.
struct stf_Bounds {
  begin: i32,
  end: i32,
  first_end: i32,
  gap: i32,
  period: i32,
}

fn stf_within(index: i32, bounds: stf_Bounds) -> bool {
  let in_gap = index >= bounds.first_end && (index - bounds.first_end) % bounds.period < bounds.gap;
  return index >= bounds.begin && index < bounds.end && !in_gap;
}

var<workgroup> stf_broadcast: u32;

// The first thread's value, in a form that WGSL lets barriers depend on.
fn stf_uniform(value: u32, invocation: u32) -> u32 {
  if (invocation == 0u) {
    stf_broadcast = value;
  }
  return workgroupUniformLoad(&stf_broadcast);
}

// A condition that all threads must share. If they do not, the task fails.
fn stf_agree(condition: bool, invocation: u32) -> bool {
  let agreed = stf_uniform(u32(condition), invocation) != 0u;
  if (agreed != condition) {
    atomicStore(&stf_status[1], 1u);
  }
  return agreed;
}
