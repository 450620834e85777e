import { expect, test } from "vitest";
import { registersLiveAt } from "./liveness.ts";
import { parsePtx } from "./parse.ts";

function live(code) {
  const text = `.version 8.0 .target sm_80 .file 1 "k.cu"
    .entry k() { .reg .pred %p<2>; .reg .b32 %r<9>;\n${code.replace("here;", "membar.cta;")} }`;
  const { body } = parsePtx(text).functions.get("k");
  const points = new Set(body.statements.filter(({ opcode }) => opcode === "membar"));
  return registersLiveAt(body, points)
    .map(({ name }) => name)
    .sort();
}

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

test("a guarded instruction may leave a register as it was, and a first operand may be a source", () => {
  expect(live("here; @%p1 mov.u32 %r1, 0; bar.sync %r2, 32; st.u32 [0], %r1;")).toEqual(["%p1", "%r1", "%r2"]);
});

test("an indexed branch reaches the labels of its list, and a vector result overwrites all its elements", () => {
  const code = `list: .branchtargets $a, $b; here; brx.idx %r1, list;
    $a: ld.v2.u32 {%r3, %r4}, [0]; st.u32 [0], %r4; ret;
    $b: st.u32 [0], %r2; ret;
    $c: st.u32 [0], %r5;`;
  expect(live(code)).toEqual(["%r1", "%r2"]);
});
