/** Identities of real numbers that a shader compiler sees only after it has reordered operands or forwarded a store. */
import { expect, onTestFinished, test } from "vitest";
import { createContext } from "warploom";

const bodies = {
  "x * 1 - x": "mul.f32 %a, %x, 1.0; sub.f32 %r, %a, %x;",
  "x * -1 + x": "mul.f32 %a, %x, -1.0; add.f32 %r, %a, %x;",
  "x * y - y * x": "mul.f32 %a, %x, %y; mul.f32 %b, %y, %x; sub.f32 %r, %a, %b;",
  "(x + y) - (y + x)": "add.f32 %a, %x, %y; add.f32 %b, %y, %x; sub.f32 %r, %a, %b;",
  "x * y + x * z": "mul.f32 %a, %x, %y; mul.f32 %b, %x, %z; add.f32 %r, %a, %b;",
  "x * -2 + y * -2": "mul.f32 %a, %x, -2.0; mul.f32 %b, %y, -2.0; add.f32 %r, %a, %b;",
  "x times a zero that was just stored": "st.global.u32 [%out], 0; ld.global.f32 %a, [%out]; mul.f32 %r, %a, %x;",
  "x less the x that was just stored": "st.global.f32 [%out], %x; ld.global.f32 %a, [%out]; sub.f32 %r, %a, %x;",
};

const kernelOf = (body) => `.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 operands, .param .u64 results) {
  .reg .f32 %x, %y, %z, %a, %b, %r; .reg .b32 %t; .reg .b64 %in, %out;
  ld.param.u64 %in, [operands]; ld.param.u64 %out, [results]; mov.u32 %t, %tid.x;
  mad.wide.u32 %in, %t, 12, %in; mad.wide.u32 %out, %t, 4, %out;
  ld.global.f32 %x, [%in]; ld.global.f32 %y, [%in+4]; ld.global.f32 %z, [%in+8];
  ${body}
  st.global.f32 [%out], %r;
}`;

const values = [0, -0, Infinity, Number.NaN, 2, -1];
const triples = values.flatMap((x) => values.flatMap((y) => values.map((z) => [x, y, z])));

async function resultsOn(device, body) {
  const context = await createContext({ device });
  onTestFinished(() => context.dispose());
  const { k } = (await context.loadModule(kernelOf(body))).kernels;
  const results = context.allocate(Float32Array, triples.length);
  const operands = context.upload(Float32Array.from(triples.flat()));
  await context.queue.launch(k, { grid: 1, block: triples.length }, [operands, results]);
  return [...(await results.read())];
}

test.each(Object.entries(bodies))("%s keeps NaN, infinities and the sign of zero", async (_, body) => {
  expect(await resultsOn("webgpu", body)).toEqual(await resultsOn("emulator", body));
});
