// Copies bytes between two boxes at any alignment. A source that repeats makes it a fill.

struct Box {
  offset: u32,
  width: u32,
  height: u32,
  row_pitch: u32,
  slice_pitch: u32,
}

struct Transfer {
  @size(32) destination: Box,
  @size(32) source: Box,
  // The source starts again after this many bytes.
  period: u32,
  // The most words that one row of the destination touches, and that for all rows.
  row_words: u32,
  words: u32,
}

@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> destination: array<atomic<u32>>;
@group(1) @binding(0) var<uniform> transfer: Transfer;

fn row_start(box: Box, row: u32) -> u32 {
  return box.offset + (row % box.height) * box.row_pitch + (row / box.height) * box.slice_pitch;
}

fn source_address(index: u32) -> u32 {
  let packed = index % transfer.period;
  return row_start(transfer.source, packed / transfer.source.width) + packed % transfer.source.width;
}

// The source's bytes from `index` on, at most four.
fn load_bytes(index: u32, count: u32) -> u32 {
  let first = source_address(index);
  let left_in_row = transfer.source.width - (index % transfer.period) % transfer.source.width;
  if (count == 4u && first % 4u == 0u && left_in_row >= 4u) {
    return source[first / 4u];
  }
  var bytes = 0u;
  for (var byte = 0u; byte < count; byte++) {
    let address = source_address(index + byte);
    bytes |= extractBits(source[address / 4u], 8u * (address % 4u), 8u) << (8u * byte);
  }
  return bytes;
}

// Each invocation writes the part of one word that lies in one row.
@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let item = id.x + id.y * groups.x * 128u;
  let row = item / transfer.row_words;
  let start = row_start(transfer.destination, row);
  let word = start / 4u + item % transfer.row_words;
  let first = max(4u * word, start);
  let end = min(4u * word + 4u, start + transfer.destination.width);
  if (item >= transfer.words || first >= end) {
    return;
  }
  let count = end - first;
  let bytes = load_bytes(row * transfer.destination.width + first - start, count);
  if (count == 4u) {
    atomicStore(&destination[word], bytes);
  } else {
    // The word's other bytes may belong to another row, and so to another invocation.
    atomicAnd(&destination[word], insertBits(0xffffffffu, 0u, 8u * (first % 4u), 8u * count));
    atomicOr(&destination[word], bytes << (8u * (first % 4u)));
  }
}
