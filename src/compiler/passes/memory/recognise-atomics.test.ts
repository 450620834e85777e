import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

const loopOf = (update: string, exit = "setp.ne.u64 %p0, %rd0, %rd1;") => `
  ld.global.u64 %rd3, [%b]; ld.volatile.global.u64 %rd0, [%a];
  L: mov.b64 %rd1, %rd0; ${update} atom.global.cas.b64 %rd0, [%a], %rd1, %rd2; ${exit} @%p0 bra L;
  st.global.u64 [%b], %rd2;`;
const after = (body: string) => irAround("recognise-atomics", body).split("AFTER")[1];

test("makes one atomic of a loop that adds a double", () => {
  expect(irAround("recognise-atomics", loopOf("add.f64 %rd2, %rd3, %rd1;"))).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u64 = load global:8(%1)
      %3: u64 = load volatile global:8(%0)
      jump b1
    b1: from b0, b1
      %4: u64 = phi(%3, %6)
      %5: u64 = double add(%2, %4)
      %6: u64 = atomic compareExchange global:8(%0, %4, %5)
      %7: bool = ne(%6, %4)
      branch %7 b1, b2
    b2: from b1
      store global:8(%1, %5)
      jump b3
    b3: from b2
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u64 = load global:8(%1)
      %3: u64 = atomic floatAdd global:8(%0, %2)
      %4: u64 = double add(%2, %3)
      store global:8(%1, %4)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test.each([
  ["compares doubles", loopOf("add.f64 %rd2, %rd1, %rd3;", "setp.neu.f64 %p0, %rd1, %rd0;"), "atomic floatAdd"],
  ["sets bits", loopOf("or.b64 %rd2, %rd1, %rd3;"), "atomic or"],
  [
    "loads a shared float again",
    `L: ld.volatile.shared.f32 %r0, [tile]; add.f32 %r1, %r0, %n; atom.shared.cas.b32 %r2, [tile], %r0, %r1;
     setp.neu.f32 %p0, %r2, %r0; @%p0 bra L;`,
    "atomic floatAdd",
  ],
])("recognises a loop that %s", (_, body, atomic) => {
  expect(after(body)).toContain(atomic);
});

test.each([
  ["doubles the cell", loopOf("add.f64 %rd2, %rd1, %rd1;")],
  ["rounds down", loopOf("add.rm.f64 %rd2, %rd1, %rd3;")],
  ["counts its tries", loopOf("add.u64 %rd3, %rd3, 1; add.u64 %rd2, %rd1, %rd3;")],
  ["stores on each try", loopOf("add.u64 %rd2, %rd1, %rd3; st.global.u32 [%b+8], %t;")],
  ["repeats until it fails", loopOf("add.u64 %rd2, %rd1, %rd3;", "setp.eq.u64 %p0, %rd0, %rd1;")],
])("leaves a loop that %s", (_, body) => {
  expect(after(body)).toContain("atomic compareExchange");
});
