import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

const twoRuns = (
  between: string,
  divisions = 1,
): string => `ld.shared.u64 %rd0, [tile]; ${"mul.f64 %rd0, %rd0, %b;".repeat(5)} ${between}
  setp.eq.u32 %p0, %t, 0; ${"@%p0 div.rn.f64 %rd0, %rd0, %a;".repeat(divisions)} st.shared.u64 [tile+8], %rd0;`;

test("makes the code between runs the cases of a loop", () => {
  expect(irAround("share-runs", twoRuns(""), { generalForms: true })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u32 = readElement shared_memory(0)
      %3: u32 = readElement shared_memory(1)
      %4: u64 = pack(%2, %3)
      %5: bool = eq(thread, 0)
      %6: u32x4 = call f64_run_32(%4, %1, %0)
      %7: u32 = extract 0(%6)
      %8: u32 = extract 1(%6)
      %9: u32 = extract 2(%6)
      %10: u32 = extract 3(%6)
      %11: u32 = select(%5, %9, %7)
      %12: u32 = select(%5, %10, %8)
      writeElement shared_memory(2, %11)
      writeElement shared_memory(3, %12)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      jump b1
    b1: from b0
      write next(0)
      jump b2
    b2: from b1, b8
      %0: u32 = phi(0, %28)
      %1: u32 = read next()
      %2: u32 = and(%1, 1023)
      %3: bool = eq(%2, %0)
      branch %3 b3, b8
    b3: from b2
      %4: u32 = shr(%1, 10)
      %5: u32 = and(%4, 63)
      %6: u32 = shr(%1, 16)
      effect f64_interpret_10(%6, %5)
      switch [[0]] %0 b4, b5
    b4: from b3
      %7: u64 = pack(argument_0, argument_4)
      %8: u64 = pack(argument_8, argument_12)
      %9: u32 = readElement shared_memory(0)
      %10: u32 = readElement shared_memory(1)
      %11: u64 = pack(%9, %10)
      %12: bool = eq(thread, 0)
      effect f64_put(1, %11)
      effect f64_put(2, %8)
      effect f64_put(3, %7)
      %13: u32 = select(%12, 1, 0)
      %14: u64 = pack(%13, 0)
      effect f64_put(24, %14)
      %15: u32 = add(%0, 6145)
      write next(%15)
      jump b8
    b5: from b3
      %16: u64 = effect f64_get(24)
      %17: u32 = lo(%16)
      %18: bool = ne(%17, 0)
      %19: u64 = effect f64_get(1)
      %20: u64 = effect f64_get(2)
      %21: u32 = lo(%19)
      %22: u32 = hi(%19)
      %23: u32 = lo(%20)
      %24: u32 = hi(%20)
      %25: u32x4 = vector(%21, %22, %23, %24)
      jump b6
    b6: from b5
      %26: u32 = select(%18, %23, %21)
      %27: u32 = select(%18, %24, %22)
      writeElement shared_memory(2, %26)
      writeElement shared_memory(3, %27)
      jump b7
    b7: from b6
      exit
    b8: from b4, b2
      %28: u32 = add(%0, 1)
      jump b2
    "
  `);
});

test("cases that differ only in their constants share their code", () => {
  const step = (at: number): string =>
    `ld.shared.u64 %rd0, [tile]; mul.f64 %rd0, %rd0, %b; add.u64 %rd0, %rd0, ${at}; st.shared.u64 [tile+${8 * at}], %rd0;`;
  const cases = (copies: number) =>
    shaderOf(Array.from({ length: copies }, (_, at) => step(at + 2)).join(""), { generalForms: true }).wgsl.match(
      /case \d+u/g,
    )?.length;
  expect(cases(30)).toBe(cases(8));
});

test("shares no interpreter across a barrier, and makes none for a few steps", () => {
  const interpreters = (body: string) => shaderOf(body, { generalForms: true }).wgsl.match(/fn f64_interpret/g)?.length;
  const barrier = "st.shared.u64 [tile], %rd0; bar.sync 0;";
  expect([twoRuns("", 5), twoRuns(barrier, 5), twoRuns(barrier, 1)].map(interpreters)).toEqual([1, 2, 1]);
});
