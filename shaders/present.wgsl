// Stretches pixels from a buffer over a canvas.

struct Picture {
  width: u32,
  height: u32,
  channels: u32,
  is_float: u32,
  // In bytes from the binding's start.
  offset: u32,
}

@group(0) @binding(0) var<uniform> picture: Picture;
@group(0) @binding(1) var<storage, read> memory: array<u32>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

// One triangle that covers the canvas.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
  let place = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
  return Corner(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), place);
}

// One channel is grey, and two are red and green.
fn channel(pixel: u32, index: u32) -> f32 {
  if (picture.channels == 2u && index == 2u) {
    return 0.0;
  }
  let element = pixel * picture.channels + index % picture.channels;
  if (picture.is_float == 1u) {
    return bitcast<f32>(memory[picture.offset / 4u + element]);
  }
  let address = picture.offset + element;
  return unpack4x8unorm(memory[address / 4u])[address % 4u];
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
  let size = vec2u(picture.width, picture.height);
  let at = min(vec2u(corner.place * vec2f(size)), size - 1u);
  let pixel = at.y * size.x + at.x;
  return vec4f(channel(pixel, 0u), channel(pixel, 1u), channel(pixel, 2u), 1.0);
}
