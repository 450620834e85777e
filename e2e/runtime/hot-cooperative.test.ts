import { expect, test } from "vitest";
import { createContext } from "warploom";
import { HOT_LAUNCHES } from "../../src/webgpu/specialization.ts";

const ptx = `.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 in_cells, .param .u32 in_waits) {
  .reg .b32 %waits, %seen; .reg .b64 %cells; .reg .pred %p;
  ld.param.u64 %cells, [in_cells]; ld.param.u32 %waits, [in_waits];
  red.global.add.u32 [%cells], 1;
  setp.eq.u32 %p, %waits, 0; @%p ret;
  st.volatile.global.u32 [%cells+4], 1;
  L: ld.volatile.global.u32 %seen, [%cells+4]; setp.eq.u32 %p, %seen, 0; @%p bra L;
}`;

test("a cooperative kernel runs once a launch, also when its hot arguments rule its wait out", async () => {
  using context = await createContext({ device: "webgpu" });
  const { k } = (await context.loadModule(ptx)).kernels;
  const cells = context.allocate(Uint32Array, 2);
  const launch = () => context.queue.launch(k, { grid: 2, block: 1, cooperative: true }, [cells, 0]);
  for (let count = 0; count < 2 * HOT_LAUNCHES; count++) await launch();
  await context.whenOptimized();
  await launch();
  expect((await cells.read())[0]).toBe(2 * (2 * HOT_LAUNCHES + 1));
});
