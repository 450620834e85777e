import { expect, test } from "vitest";
import { createContext } from "warploom";
import { MODULE_HEADER } from "./forms.ts";

const THREADS = 512;
const chain = "fma.rn.f64 %x, %x, 0d3FE8000000000001, %y; ".repeat(40);

const ptx = `${MODULE_HEADER}
  .visible .entry k(.param .u64 out) {
    .reg .b32 %t, %a; .reg .b64 %at; .reg .f32 %c<4>; .reg .f64 %x, %y;
    mov.u32 %t, %tid.x; ld.param.u64 %at, [out]; mad.wide.u32 %at, %t, 16, %at;
    cvt.rn.f64.u32 %y, %t; mov.f64 %x, %y;
    ${chain}
    st.global.f64 [%at], %x;
    mad.lo.u32 %a, %t, 0, 0x3c003c00; mov.f32 %c0, 0f00000000;
    mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%c0, %c1, %c2, %c3}, {%a, %a}, {%a}, {%c0, %c0, %c0, %c0};
    cvt.f64.f32 %y, %c0;
    ${chain}
    st.global.f64 [%at+8], %x;
  }`;

test("threads that share an invocation keep their own doubles across a matrix product", async () => {
  const results = [];
  for (const options of [{ device: "emulator" }, { device: "webgpu", baseline: true }] as const) {
    using context = await createContext(options);
    const { k } = (await context.loadModule(ptx)).kernels;
    const out = context.allocate(Float64Array, 2 * THREADS);
    await context.queue.launch(k, { grid: 1, block: THREADS }, [out]);
    results.push(await out.read());
  }
  expect(results[1]).toEqual(results[0]);
});
