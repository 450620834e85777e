import { expect, test } from "vitest";
import { reflectWgsl } from "./wgsl-reflection.ts";

test("it finds entry points, their sizes and the bindings in order, past comments, constants and aliases", () => {
  const entries = reflectWgsl(
    `const ROWS = 4u;
     override columns = 8;
     alias Scale = f32;
     struct Options { a: f32, b: vec3f, @size(32) c: u32, d: array<vec4<u32>, ROWS>, e: mat3x3f }
     /* @group(0) @binding(9) var<storage> hidden: u32; /* nested */ */
     @binding(0) @group(1) var<uniform> options: Options; // @compute fn never() {}
     @group(0) @binding(1) var<storage, read_write> out: array<vec3f>;
     @group(0) @binding(0) var<uniform> scale: Scale;
     var<workgroup> tile: array<f32, 4>;
     @workgroup_size(columns, ROWS) @compute fn first() {}
     @compute @workgroup_size((ROWS * 2)) fn second() {}
     @fragment fn other() {}`,
    "test.wgsl",
  );
  expect(entries.map(({ name, workgroupSize }) => [name, workgroupSize])).toEqual([
    ["first", ["columns", 4, 1]],
    ["second", [undefined, 1, 1]],
  ]);
  expect(entries[0].bindings).toMatchObject([
    { name: "scale", type: "f32", bytes: 4 },
    { name: "out", writable: true, minimumBytes: 16 },
    { name: "options", bytes: 176 },
  ]);
});

test("what cannot be a parameter is refused by name", () => {
  expect(() => reflectWgsl("@group(0) @binding(0) var photo: texture_2d<f32>;", "a.wgsl")).toThrow(
    /a.wgsl: photo cannot be/,
  );
});
