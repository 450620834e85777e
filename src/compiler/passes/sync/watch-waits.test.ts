import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

const lock = "L: atom.shared.exch.b32 %r0, [tile], 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L; st.shared.u32 [tile], 0;";
const probe = `mov.u32 %r1, %t;
  L: add.u32 %r1, %r1, 4; and.b32 %r1, %r1, 1020;
  atom.shared.cas.b32 %r0, [%r1], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;`;
const poll = "L: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p0, %r0, 0; @%p0 bra L; st.global.u32 [%a], 1;";

test("makes a lock give way, and report its progress", () => {
  expect(irAround("watch-waits", lock)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      jump b1
    b1: from b0, b1
      %0: u32 = atomic exchange shared_memory:4(0, 1)
      %1: bool = ne(%0, 0)
      branch %1 b1, b2
    b2: from b1
      store shared_memory:4(0, 0)
      jump b3
    b3: from b2
      exit
    AFTER
    b0:
      jump b1
    b1: from b0, b11
      %0: u32 = atomic exchange shared_memory:4(0, 1)
      %1: u32 = call wait_mix(3, %0)
      %2: bool = ne(%0, 0)
      branch %2 b2, b12
    b2: from b1
      %3: u32 = read wait_turns()
      %4: u32 = add(%3, 1)
      %5: u32 = read wait_digest0()
      %6: bool = eq(%1, %5)
      %7: u32 = read wait_checkpoint()
      %8: bool = eq(%1, %7)
      %9: bool = or(%6, %8)
      write wait_turns(%4)
      write wait_digest0(%1)
      %10: u32 = and(%4, 15)
      %11: bool = eq(%10, 0)
      %12: bool = or(%9, %11)
      branch %12 b3, b10
    b3: from b2
      %13: u32 = effect wait_round()
      %14: u32 = read wait_checkpoint()
      %15: bool = eq(%1, %14)
      %16: u32 = read wait_expiry()
      %17: bool = ule(%16, %13)
      %18: bool = or(%15, %17)
      branch %18 b4, b5
    b4: from b3
      write wait_checkpoint(%1)
      %19: u32 = call wait_period()
      %20: u32 = add(%13, %19)
      write wait_expiry(%20)
      %21: u32 = select(%15, 1, 0)
      write wait_circling(%21)
      jump b5
    b5: from b3, b4
      %22: u32 = read wait_circling()
      %23: bool = eq(%22, 0)
      branch %23 b6, b7
    b6: from b5
      effect note_block_progress()
      jump b7
    b7: from b5, b6
      %24: bool = effect wait_is_hopeless(0)
      %25: bool = call gives_up(%24)
      branch %25 b8, b9
    b8: from b7
      jump b14
    b9: from b7
      yield()
      jump b10
    b10: from b2, b9
      jump b11
    b11: from b10
      jump b1
    b12: from b1
      write wait_turns(0)
      effect note_block_progress()
      jump b13
    b13: from b12
      store shared_memory:4(0, 0)
      jump b14
    b14: from b13, b8
      exit
    "
  `);
});

test("only looks for a cycle in a probe that no thread can help on", () => {
  expect(irAround("watch-waits", probe)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      jump b1
    b1: from b0, b1
      %0: u32 = phi(thread, %2)
      %1: u32 = add(%0, 4)
      %2: u32 = and(%1, 1020)
      %3: u32 = atomic compareExchange shared_memory:4(%2, 0, 1)
      %4: bool = ne(%3, 0)
      branch %4 b1, b2
    b2: from b1
      jump b3
    b3: from b2
      exit
    AFTER
    b0:
      jump b1
    b1: from b0, b7
      %0: u32 = phi(thread, %6)
      %1: u32 = phi(0, %10)
      %2: u32 = phi(0, %22)
      %3: u32 = phi(0, %23)
      %4: u32 = call wait_mix(3, %0)
      %5: u32 = add(%0, 4)
      %6: u32 = and(%5, 1020)
      %7: u32 = atomic compareExchange shared_memory:4(%6, 0, 1)
      %8: u32 = call wait_mix(%4, %7)
      %9: bool = ne(%7, 0)
      branch %9 b2, b8
    b2: from b1
      %10: u32 = add(%1, 1)
      %11: u32 = and(%10, 15)
      %12: bool = eq(%11, 0)
      branch %12 b3, b6
    b3: from b2
      %13: u32 = and(%10, %1)
      %14: bool = eq(%13, 0)
      %15: bool = eq(%8, %2)
      %16: u32 = select(%15, 1, 0)
      %17: u32 = add(%3, %16)
      %18: u32 = select(%14, %8, %2)
      %19: u32 = select(%14, 0, %17)
      %20: bool = eq(%17, 4)
      %21: bool = call gives_up(%20)
      branch %21 b4, b5
    b4: from b3
      fault timeout()
      jump b9
    b5: from b3
      jump b6
    b6: from b2, b5
      %22: u32 = phi(%2, %18)
      %23: u32 = phi(%3, %19)
      jump b7
    b7: from b6
      jump b1
    b8: from b1
      jump b9
    b9: from b8, b4
      %24: u32 = phi(%1, %10)
      %25: u32 = phi(%2, %18)
      %26: u32 = phi(%3, %19)
      exit
    "
  `);
});

test("ends the dispatch for a wait on global memory only in a cooperative launch", () => {
  expect(shaderOf(poll).resumable).toBe(false);
  expect(shaderOf(poll, { variant: { cooperative: true } }).resumable).toBe(true);
  expect(shaderOf(lock, { variant: { cooperative: true } }).resumable).toBe(false);
});

test("checks for a deadlock at one place, however many waits there are", () => {
  const { wgsl } = shaderOf(["A", "B", "C"].map((label) => poll.replaceAll("L", label)).join("\n"));
  expect(wgsl.match(/= wait_is_hopeless\(/g)).toHaveLength(3);
  expect(wgsl.match(/watch_grid\(\);/g)).toHaveLength(1);
});
