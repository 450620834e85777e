// Tensor-core instructions. src/compiler/ir/fragments.ts says which lane holds what.

// The elements of one register.
fn matrix_f16(word: u32) -> vec2f {
  return vec2f(f16_to_f32(word & 0xffffu), f16_to_f32(word >> 16u));
}

// OpenGL ES gives this built-in's result medium precision, and with it any arithmetic in the same expression.
fn matrix_f16_unpack(word: u32) -> vec2f {
  return unpack2x16float(word);
}

fn matrix_bf16(word: u32) -> vec2f {
  return bitcast<vec2f>(vec2u(word << 16u, word & 0xffff0000u));
}

fn matrix_tf32(word: u32) -> vec2f {
  return vec2f(bitcast<f32>(word & 0xffffe000u), 0.0);
}

fn matrix_u8(word: u32) -> vec4i {
  return vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
}

fn matrix_s8(word: u32) -> vec4i {
  return (matrix_u8(word) ^ vec4i(128)) - 128;
}

// Of four-bit elements, every other one.
fn matrix_u4(word: u32) -> vec4i {
  return matrix_u8(word & 0x0f0f0f0fu);
}

fn matrix_s4(word: u32) -> vec4i {
  return (matrix_u4(word) ^ vec4i(8)) - 8;
}

fn matrix_e5m2(word: u32) -> vec4f {
  return vec4f(matrix_f16((word << 8u) & 0xff00ff00u), matrix_f16(word & 0xff00ff00u)).xzyw;
}

fn matrix_e4m3(word: u32) -> vec4f {
  let bytes = vec4u(matrix_u8(word));
  let size = bytes & vec4u(127u);
  let denormal = bitcast<vec4u>(vec4f(size) / 512.0);
  let finite = select((size + 960u) << vec4u(20u), denormal, size < vec4u(8u));
  return bitcast<vec4f>(select(finite, vec4u(0x7fffffffu), size == vec4u(127u)) | ((bytes ^ size) << vec4u(24u)));
}

fn matrix_e5m2_bits(word: u32) -> vec4u {
  return bitcast<vec4u>(matrix_e5m2(word));
}

fn matrix_e4m3_bits(word: u32) -> vec4u {
  return bitcast<vec4u>(matrix_e4m3(word));
}

fn matrix_saturated_sum(a: u32, b: u32) -> u32 {
  let sum = a + b;
  return select(sum, 0x7fffffffu + (a >> 31u), i32((a ^ sum) & (b ^ sum)) < 0);
}

fn matrix_transpose(members: u32, lane: u32, word: u32) -> u32 {
  let holder = (lane & 3u) * 8u + (lane >> 3u);
  let shift = (lane & 4u) * 4u;
  return ((peer(word, 0u, holder) >> shift) & 0xffffu) | ((peer(word, 0u, holder + 4u) >> shift) << 16u);
}

// The two sums take turns, so that the long code of a double's fma is there once.
fn mma_doubles(members: u32, lane: u32, a0: u32, a1: u32, b0: u32, b1: u32, c0: vec2u, c1: vec2u, mode: u32) -> vec4u {
  var sums = vec4u(c0, c1);
  for (var turn = 0u; turn < 8u; turn++) {
    let row = (lane & 28u) + turn / 2u;
    let column = (lane & 3u) * 8u + (turn & 1u) * 4u + turn / 2u;
    let x = vec2u(peer(a0, 0u, row), peer(a1, 1u, row));
    let y = vec2u(peer(b0, 2u, column), peer(b1, 3u, column));
    sums = vec4u(sums.zw, f64_fma(x, y, sums.xy, mode));
  }
  return sums;
}

// In m8n8k4 of halves, lanes l and l + 16 share a product. Lines 0 to 3 lie in its low quad, 4 to 7 in its high one.
fn mma_quad_lane(lane: u32, line: u32, member: u32) -> u32 {
  return (lane & 12u) + (line & 4u) * 4u + (member & 3u);
}

// Element k of a row of A or a column of B. With `whole_lines` a lane holds one line, or else one k of four lines.
fn mma_quad_element(lane: u32, words: vec2u, first: u32, line: u32, k: u32, whole_lines: bool) -> f32 {
  let holder = mma_quad_lane(lane, line, select(k, line, whole_lines));
  let position = select(line, k, whole_lines);
  let low = peer(words.x, first, holder);
  let high = peer(words.y, first + 1u, holder);
  return matrix_f16(select(low, high, (position & 2u) != 0u))[position & 1u];
}

// The row and column of a lane's element `index` of the result.
fn mma_quad_place(lane: u32, index: u32, single: bool) -> vec2u {
  let of_singles = vec2u((lane & 1u) + (index & 2u), (lane & 2u) + (index & 5u));
  return select(vec2u(lane & 3u, index), of_singles, single) + vec2u((lane & 16u) / 4u, 0u);
}

fn mma_quads(
  members: u32, lane: u32, a0: u32, a1: u32, b0: u32, b1: u32, a_rows: bool, b_columns: bool, single: bool
) -> EightWords {
  var sums = mat2x4f();
  for (var turn = 0u; turn < 32u; turn++) {
    let place = mma_quad_place(lane, turn / 4u, single);
    let x = mma_quad_element(lane, vec2u(a0, a1), 0u, place.x, turn & 3u, a_rows);
    let y = mma_quad_element(lane, vec2u(b0, b1), 2u, place.y, turn & 3u, b_columns);
    sums[turn / 16u][(turn / 4u) % 4u] += x * y;
  }
  return EightWords(bitcast<vec4u>(sums[0]), bitcast<vec4u>(sums[1]));
}

// Moves an accumulator of halves to where a result of singles has its elements.
fn mma_quad_addends(members: u32, lane: u32, c0: u32, c1: u32, c2: u32, c3: u32) -> vec4u {
  var pairs: vec4u;
  for (var index = 0u; index < 4u; index++) {
    let place = mma_quad_place(lane, 2u * index, true);
    let holder = mma_quad_lane(lane, place.x, place.x);
    let row = vec4u(peer(c0, 0u, holder), peer(c1, 1u, holder), peer(c2, 2u, holder), peer(c3, 3u, holder));
    pairs[index] = row[place.y / 2u];
  }
  return pairs;
}
