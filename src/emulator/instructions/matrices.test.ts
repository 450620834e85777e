import { expect, it } from "vitest";
import { kernelOf, lanes, runKernel } from "../test-kernels.ts";

it("loads a fragment over the register that holds its address", async () => {
  const body = `.shared .align 32 .b32 tile[64];
    mov.u32 %r0, tile; mad.lo.u32 %r2, %t, 8, %r0; st.shared.v2.u32 [%r2], {%t, %t}; bar.sync 0;
    wmma.load.c.sync.aligned.row.shared.m8n8k32.s32 {%r0, %r1}, [%r0];
    st.global.u32 [%mine], %r1;`;
  expect(await runKernel(kernelOf(body))).toEqual(lanes((lane) => lane));
});
