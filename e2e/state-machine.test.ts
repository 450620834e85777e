import { expect, test } from "vitest";
import { createContext } from "warploom";
import { compilePtx } from "warploom/compiler";

/** States that each stir a hash and jump to one of two others at random, until the thread's fuel runs out. */
function stateMachine(states: number): string {
  const scramble = (n: number) => (Math.imul(n + 1, 0x9e3779b1) >>> 8) % states;
  const body = Array.from(
    { length: states },
    (_, state) => `S${state}: mad.lo.u32 %hash, %hash, 33, ${state}; xor.b32 %mix, %mix, %hash; sub.u32 %fuel, %fuel, 1;
      setp.eq.u32 %p, %fuel, 0; @%p bra DONE;
      and.b32 %bit, %hash, 64; setp.eq.u32 %p, %bit, 0; @%p bra S${scramble(state)};`,
  );
  return `.version 8.0
.target sm_80
.address_size 64
.entry run(.param .u64 out) {
  .reg .pred %p; .reg .b32 %t, %hash, %mix, %fuel, %bit; .reg .b64 %out;
  mov.u32 %t, %tid.x; mov.u32 %hash, %t; mov.u32 %mix, 0; add.u32 %fuel, %t, 200;
  ld.param.u64 %out, [out]; mad.wide.u32 %out, %t, 8, %out;
  ${body.join("\n")}
  DONE: st.global.v2.u32 [%out], {%hash, %mix};
}`;
}

test("a state machine of 400 gotos nests no deeper than a small one", () => {
  const [{ wgsl }] = compilePtx(stateMachine(400));
  expect(wgsl).toContain("switch");
  expect(wgsl).not.toMatch(/^ {80}/m);
});

test("a state machine of 40 gotos gives the emulator's result", async () => {
  const results = [];
  for (const device of ["webgpu", "emulator"] as const) {
    using context = await createContext({ device });
    const { kernels } = await context.loadModule(stateMachine(40));
    const out = context.allocate(Uint32Array, 64);
    context.queue.launch(kernels.run, { grid: 1, block: 32 }, [out]);
    results.push(await out.read());
  }
  expect(new Set(results[1]).size).toBeGreaterThan(60);
  expect(results[0]).toEqual(results[1]);
});
