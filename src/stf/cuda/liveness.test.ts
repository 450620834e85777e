import { expect, test } from "vitest";
import { liveRegisters } from "./liveness.ts";

const live = (code) =>
  liveRegisters(`.reg .pred %p<2>; .reg .b32 %r<9>;\n${code}`, "here")
    .map(({ name }) => name)
    .sort();

test("a register is live if some path reads it before setting it", () => {
  const loop = `mov.u32 %r1, 0; mov.u32 %r2, 5; mov.u32 %r3, 6;
    $L_top:
    add.s32 %r4, %r2, %r1;
    here;
    .loc 1 2 3
    mov.u32 %r3, 7;
    add.s32 %r1, %r1, %r3;
    setp.lt.s32 %p1, %r1, 9;
    @%p1 bra $L_top;
    bra.uni $L_end;
    st.u32 [0], %r4;
    $L_end:
    ret;`;
  expect(live(loop)).toEqual(["%r1", "%r2"]);
});

test("a guarded or unknown instruction may leave a register as it was", () => {
  expect(live("here; @%p1 mov.u32 %r1, 0; bar.sync %r2, 32; st.u32 [0], %r1;")).toEqual(["%p1", "%r1", "%r2"]);
});

test("an indexed branch may reach any label, and a nested scope's registers are its own", () => {
  const code = "here; brx.idx %r1, list; $a: ret; $b: { .reg .b32 %tmp; st.u32 [%tmp], %r2; } ret;";
  expect(live(code)).toEqual(["%r1", "%r2"]);
});
