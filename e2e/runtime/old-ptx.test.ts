/** Texture and surface references, and `.local` and `.reg` at module scope. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CompileError, type Context, createContext, KernelFault } from "warploom";
import { devices } from "./devices.ts";

const warp = { grid: 1, block: 32 };
const range = (value) => Array.from({ length: 32 }, (_, index) => value(index));

/** Thread `%t` leaves `%v` in its word of `out`. */
const kernel = (name, parameters, body) => `.entry ${name}(.param .u64 out ${parameters}) {
  .reg .b32 %t, %v, %r<4>; .reg .f32 %x, %y; .reg .b64 %out, %rd;
  mov.u32 %t, %tid.x; ld.param.u64 %out, [out]; mad.wide.u32 %out, %t, 4, %out;
  ${body}
  st.global.b32 [%out], %v;
}`;

const fetchFrom = (handle) => `cvt.rn.f32.u32 %x, %t; mul.f32 %x, %x, 0.07; mul.f32 %y, %x, 0.4;
  tex.2d.v4.f32.f32 {%v, %r1, %r2, %r3}, [${handle}, {%x, %y, %x, %x}];`;

const references = `.version 2.3
.target sm_20
.global .texref unused, picture = { filter_mode = nearest, width = 9 };
.tex .u32 ancient;
.global .surfref canvas;
.global .samplerref sampler;
${kernel("by_object", ", .param .u64 object", `ld.param.u64 %rd, [object]; ${fetchFrom("%rd")}`)}
${kernel("by_reference", "", fetchFrom("picture"))}
${kernel("by_ancient", "", fetchFrom("ancient"))}
${kernel("by_moved", "", `mov.u64 %rd, picture; ${fetchFrom("%rd")}`)}
${kernel("by_parameter", ", .param .texref given", fetchFrom("given"))}
${kernel("by_sampler", "", fetchFrom("picture, sampler"))}
${kernel("width", "", "txq.width.b32 %v, [picture];")}
${kernel("paint", "", "shl.b32 %r0, %t, 2; sust.b.1d.b32.trap [canvas, {%r0}], {%t}; suq.width.b32 %v, [canvas];")}`;

const moduleScope = `.version 2.0
.target sm_20
.local .align 4 .u32 history[4];
.reg .u32 %count, %g<2>;
.reg .pred %odd;
.reg .v2 .u16 %pair;
.func (.reg .u32 old) visit(.reg .u32 depth) {
  .local .u32 own;
  .reg .u32 %at; .reg .pred %more;
  st.local.u32 [own], %count;
  mov.u32 %at, history; mad.lo.u32 %at, depth, 4, %at;
  st.local.u32 [%at], %count;
  @%odd add.u32 %count, %count, 10;
  add.u32 %count, %count, 1;
  setp.gt.u32 %more, depth, 0;
  sub.u32 depth, depth, 1;
  @%more call (%g0), visit, (depth);
  mov.u16 %pair.y, 7;
  ld.local.u32 old, [own];
  ret;
}
${kernel(
  "walk",
  "",
  `mov.u32 %count, %t; and.b32 %r0, %t, 1; setp.eq.u32 %odd, %r0, 1; mov.v2.u16 %pair, {0, 0};
  call (%g1), visit, (3);
  ld.local.u32 %v, [history+4]; mad.lo.u32 %v, %v, 100, %count; mad.lo.u32 %v, %v, 100, %g0;
  mad.lo.u32 %v, %v, 100, %g1; cvt.u32.u16 %r0, %pair.y; mad.lo.u32 %v, %v, 10, %r0;`,
)}`;

describe.each([devices.webgpu, { device: "emulator", emulator: { checkers: true } } as const])(
  "on $device",
  (options) => {
    let context: Context;
    beforeAll(async () => {
      context = await createContext(options);
    });
    afterAll(() => context.dispose());

    async function run(module, name, ...args) {
      using out = context.allocate(Uint32Array, 32);
      await context.queue.launch(module.kernel(name), warp, [out, ...args]);
      return [...(await out.read())];
    }
    const ramp = (width) =>
      context.createImage(
        { width, height: 2 },
        Float32Array.from({ length: 2 * width }, (_, index) => index ** 2),
      );

    test("a texture reference gives what the texture object gives, and follows each new binding", async () => {
      using module = await context.loadModule(references);
      for (const texture of [
        ramp(4).texture(),
        ramp(5).texture({ filter: "linear", normalized: true, address: "wrap" }),
      ]) {
        const expected = await run(module, "by_object", texture);
        expect(new Set(expected).size).toBeGreaterThan(2);
        module.bind("picture", texture);
        module.bind("ancient", texture);
        for (const name of ["by_reference", "by_ancient", "by_moved"])
          expect(await run(module, name)).toEqual(expected);
        expect(await run(module, "by_parameter", texture)).toEqual(expected);
        expect(await run(module, "width")).toEqual(range(() => texture.image.width));
      }
    });

    test("a surface reference is written and queried", async () => {
      using module = await context.loadModule(references);
      using image = context.createImage({ width: 32, type: "u32" });
      module.bind("canvas", image);
      expect(await run(module, "paint")).toEqual(range(() => 32));
      expect([...(await image.read())]).toEqual(range((index) => index));
    });

    test("mistakes with references", async () => {
      using module = await context.loadModule(references);
      await expect(run(module, "by_reference")).rejects.toThrow(KernelFault);
      await expect(run(module, "by_sampler")).rejects.toThrow(CompileError);
      expect(() => module.bind("canvas", ramp(1).texture())).toThrow(
        "has no texture reference canvas; it has unused, picture, ancient",
      );
      expect(() => module.bind("picture", 1n as never)).toThrow("can be bound to a texture or an image");
    });

    test("a thread's calls, recursive ones too, share the module's .local and .reg variables", async () => {
      const expected = range((t) => {
        const step = t % 2 ? 11 : 1;
        return ((((t + 2 * step) * 100 + t + 4 * step) * 100 + t + step) * 100 + t) * 10 + 7;
      });
      expect(await run(await context.loadModule(moduleScope), "walk")).toEqual(expected);
    });
  },
);
