// Packs a texture's texels into an image, one word an invocation.

struct Image {
  width: u32,
  channels: u32,
  // Four bytes, two halves or one float.
  elements_in_word: u32,
}

@group(0) @binding(0) var<uniform> image: Image;
@group(0) @binding(1) var<storage, read_write> texels: array<u32>;
@group(0) @binding(2) var source: texture_2d<f32>;

fn element(index: u32) -> f32 {
  let texel = index / image.channels;
  return textureLoad(source, vec2u(texel % image.width, texel / image.width), 0)[index % image.channels];
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let word = id.x + id.y * groups.x * 128u;
  if (word >= arrayLength(&texels)) {
    return;
  }
  let first = word * image.elements_in_word;
  switch (image.elements_in_word) {
    case 4u: {
      texels[word] = pack4x8unorm(vec4f(element(first), element(first + 1u), element(first + 2u), element(first + 3u)));
    }
    case 2u: {
      texels[word] = pack2x16float(vec2f(element(first), element(first + 1u)));
    }
    default: {
      texels[word] = bitcast<u32>(element(first));
    }
  }
}
