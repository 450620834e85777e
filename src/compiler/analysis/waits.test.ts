import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePtx } from "../index.ts";
import { shaderOf } from "../test-kernels.ts";

describe.each(["nvcc", "nvcc-debug", "clang"])("in the corpus, from %s,", (producer) => {
  const inPhases = (name: string) =>
    Object.fromEntries(
      compilePtx(readFileSync(`e2e/corpus/waits/${name}/${producer}.ptx`, "utf8")).map(({ kernel, generalForms }) => [
        kernel,
        generalForms.some(({ form }) => form === "phase-loop"),
      ]),
    );

  test.each(["locks", "atomic-ref", "queues"])("all the %s give way", (name) => {
    expect(new Set(Object.values(inPhases(name)))).toEqual(new Set([true]));
  });

  test("lock-free loops keep their fast form", () => {
    expect(inPhases("lock-free")).toMatchObject({
      product: false,
      float_maximum: false,
      double_sum: false,
      push_on_stack: false,
      open_addressing: false,
      shared_counter: false,
    });
  });
});

test.each([
  ["the same count", 1, []],
  ["different counts", 2, ["phase-loop"]],
])("a branch on an atomic whose sides give a loop %s", (_, step, forms) => {
  const body = `L: sub.u32 %r1, %n, 1; sub.u32 %r2, %n, ${step}; and.b32 %r3, %n, 4; setp.eq.u32 %p0, %r3, 0;
    shr.u32 %n, %n, 1; @%p0 bra NEXT;
    mov.u32 %n, %r1; atom.global.exch.b32 %r0, [%a], %t; setp.eq.u32 %p1, %r0, 0; @%p1 bra NEXT;
    mov.u32 %n, %r2; st.global.u32 [%b], 1;
    NEXT: setp.gt.s32 %p2, %n, 0; @%p2 bra L;`;
  expect(shaderOf(body).generalForms.map(({ form }) => form)).toEqual(forms);
});
