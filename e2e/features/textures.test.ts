import { expect, test } from "vitest";
import { type Context, createContext, type ImageOptions, type Sampling } from "warploom";
import { HOT_LAUNCHES } from "../../src/webgpu/specialization.ts";

const POINTS = 64;

const ptx = `.version 8.0
.target sm_80
.address_size 64
.visible .entry sample(.param .u64 texture, .param .u64 points, .param .u64 out) {
  .reg .b32 %t; .reg .f32 %x, %y, %c<4>; .reg .b64 %texture, %points, %out;
  ld.param.u64 %texture, [texture]; ld.param.u64 %points, [points]; ld.param.u64 %out, [out];
  mov.u32 %t, %tid.x;
  mad.wide.u32 %points, %t, 8, %points; mad.wide.u32 %out, %t, 16, %out;
  ld.global.v2.f32 {%x, %y}, [%points];
  tex.2d.v4.f32.f32 {%c0, %c1, %c2, %c3}, [%texture, {%x, %y}];
  st.global.v4.f32 [%out], {%c0, %c1, %c2, %c3};
}`;

const spread = (at: number) => ((at * 7919) % 1009) / 1009;
const texels = (length: number, scale: number) => Array.from({ length }, (_, at) => spread(at) * scale);

/** What the first launch gives, and what one gives once the handle is compiled in. */
async function sample(context: Context, format: Partial<ImageOptions>, data, sampling: Sampling | undefined) {
  using module = await context.loadModule(ptx);
  using image = context.createImage({ width: 5, height: 3, ...format }, data);
  const reach = sampling?.normalized ? 6 : 9;
  using points = context.upload(Float32Array.from(texels(2 * POINTS, reach), (x) => x - 3));
  using out = context.allocate(Float32Array, 4 * POINTS);
  const launch = () =>
    context.queue.launch(module.kernels.sample, { grid: 1, block: POINTS }, [
      sampling ? image.texture(sampling) : image,
      points,
      out,
    ]);
  launch();
  const first = await out.read();
  for (let count = 0; count < HOT_LAUNCHES; count++) await launch();
  await context.whenOptimized();
  launch();
  return [first, await out.read()];
}

test.each<[string, Partial<ImageOptions>, ArrayBufferView, Sampling | undefined]>([
  ["filtered floats", { channels: 4 }, Float32Array.from(texels(60, 1)), { filter: "linear", address: "border" }],
  ["a surface as a texture", { channels: 2 }, Float32Array.from(texels(30, 1)), undefined],
  ["halves", { channels: 4, type: "f16" }, Uint16Array.from(texels(60, 0x3c00)), { address: "wrap", normalized: true }],
  ["signed bytes", { channels: 2, type: "i8" }, Int8Array.from(texels(30, 256)), { normalizedValues: true }],
  [
    "filtered shorts",
    { type: "u16" },
    Uint16Array.from(texels(15, 65536)),
    { filter: "linear", address: "mirror", normalized: true, normalizedValues: true },
  ],
])("%s read as on the emulator, before and after the kernel is specialised", async (_, format, data, sampling) => {
  using emulator = await createContext({ device: "emulator" });
  using webgpu = await createContext({ device: "webgpu" });
  const [want] = await sample(emulator, format, data, sampling);
  const tolerance = sampling?.filter === "linear" ? (sampling.normalizedValues ? 4e-5 : 2e-7) : 0;
  for (const got of await sample(webgpu, format, data, sampling))
    expect([...got.keys()].filter((at) => !(Math.abs(got[at] - want[at]) <= tolerance))).toEqual([]);
});
