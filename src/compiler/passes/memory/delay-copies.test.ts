import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

const copy = (to: number, size = "") => `cp.async.ca.shared.global [tile+${to}], [%a+${to}], 4${size};`;

/** The accesses and barriers that the pass leaves, in order. */
const orderOf = (body: string) =>
  irAround("delay-copies", body)
    .split("AFTER")[1]
    .match(/load|store|barrier/g)
    ?.join(" ");

test("stores a guarded copy after the load of the next", () => {
  const body = `setp.eq.u32 %p0, %n, 0; ${copy(0, ", %p0")} ${copy(4)} cp.async.wait_all;`;
  expect(irAround("delay-copies", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: bool = eq(argument_16, 0)
      %2: u32 = select(%1, 0, 4)
      %3: bool = ne(argument_16, 0)
      branch %3 b1, b2
    b1: from b0
      %4: u32 = load global:4(%0)
      jump b2
    b2: from b0, b1
      %5: u32 = phi(0, %4)
      %6: bool = ult(%2, 4)
      %7: u32 = select(%6, 0, 4294967295)
      %8: u32 = and(%5, %7)
      store shared:4(0, %8)
      %9: u64 = add(%0, 4)
      %10: u32 = load global:4(%9)
      store shared:4(4, %10)
      awaitCopies()
      jump b3
    b3: from b2
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: bool = eq(argument_16, 0)
      %2: u32 = select(%1, 0, 4)
      %3: bool = ne(argument_16, 0)
      branch %3 b1, b2
    b1: from b0
      %4: u32 = load global:4(%0)
      jump b2
    b2: from b0, b1
      %5: u32 = phi(0, %4)
      %6: u64 = add(%0, 4)
      %7: u32 = load global:4(%6)
      %8: bool = ult(%2, 4)
      %9: u32 = select(%8, 0, 4294967295)
      %10: u32 = and(%5, %9)
      store shared:4(0, %10)
      store shared:4(4, %7)
      jump b3
    b3: from b2
      exit
    "
  `);
});

test.each([
  ["a wait", `${copy(0)} cp.async.wait_group 1; ${copy(4)}`, "load store load store"],
  ["a barrier", `${copy(0)} bar.sync 0; ${copy(4)}`, "load store barrier load store"],
  [
    "a wait on one path",
    `${copy(0)} setp.eq.u32 %p0, %t, 0; @%p0 cp.async.wait_all; ${copy(4)}`,
    "load store load store",
  ],
  ["the end of its own branch", `setp.eq.u32 %p0, %t, 0; @%p0 ${copy(0)} ${copy(4)}`, "load store load store"],
  [
    "the end of a loop's body",
    `mov.u32 %r0, 0; again: ${copy(0)} add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, %n; @%p0 bra again; ${copy(4)}`,
    "load store load store",
  ],
])("takes no store past %s", (_, body, order) => expect(orderOf(body)).toBe(order));

test("keeps a copy that nothing awaits out of the exit, to which a wait that gives up leads too", () => {
  const wait = `setp.eq.u32 %p0, %t, 0; @%p0 st.volatile.shared.u32 [tile+8], 1;
    again: ld.volatile.shared.u32 %r0, [tile+8]; setp.eq.u32 %p1, %r0, 0; @%p1 bra again;`;
  expect(shaderOf(`${wait} ${copy(0)}`).wgsl).toContain("wait_is_hopeless");
});
