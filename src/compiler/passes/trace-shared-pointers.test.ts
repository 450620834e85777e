import { expect, test } from "vitest";
import { irAround, shaderOf } from "../test-kernels.ts";

const through = (assignments: string) => `.shared .u64 front; .shared .u64 back;
  cvta.shared.u64 %rd0, tile; st.shared.u64 [front], %rd0; st.shared.u64 [back], %rd0; ${assignments}
  bar.sync 0; ld.shared.u64 %rd1, [front]; st.u32 [%rd1], 1;`;

test("finds that a shared pointer leads to shared memory", () => {
  expect(irAround("trace-shared-pointers", through(""))).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = window shared(0)
      %1: u32 = hi(%0)
      %2: u64 = pack(0, %1)
      store shared:8(1024, %2)
      store shared:8(1032, %2)
      barrier()
      %3: u64 = load shared:8(1024)
      store generic:4(%3, 1)
      exit
    AFTER
    b0:
      %0: u64 = window shared(0)
      %1: u32 = hi(%0)
      %2: u64 = pack(0, %1)
      store shared:8(1024, %2)
      store shared:8(1032, %2)
      barrier()
      %3: u64 = load shared:8(1024)
      %4: u32 = lo(%3)
      %5: u64 = window shared(%4)
      store generic:4(%5, 1)
      exit
    "
  `);
});

test.each([
  ["it is assigned from another such", "bar.sync 0; ld.shared.u64 %rd2, [back]; st.shared.u64 [front], %rd2;", false],
  ["it may be assigned an argument", "setp.eq.u32 %p0, %n, 0; @%p0 st.shared.u64 [front], %a;", true],
  [
    "it may be assigned null",
    "setp.eq.u32 %p0, %n, 0; selp.b64 %rd2, %rd0, 0, %p0; st.shared.u64 [front], %rd2;",
    true,
  ],
  ["its address is taken", "mov.u32 %r0, front; add.u32 %r0, %r0, %n; st.shared.u64 [%r0], %a;", true],
  ["half of it is stored", "st.shared.u32 [front+4], %n;", true],
])("where %s", (_, assignments, needsTable) => {
  const forms = shaderOf(through(assignments)).generalForms.map(({ form }) => form);
  expect(forms.includes("pointer-table")).toBe(needsTable);
});
