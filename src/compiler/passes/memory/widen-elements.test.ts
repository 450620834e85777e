import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

const variant = { block: [128, 1, 1] } as const;
const body = "st.shared.u8 [%t+2], %n; bar.sync 0; ld.shared.u16 %r0, [tile+6]; st.global.u32 [%a], %r0;";

test("gives each byte a word", () => {
  expect(irAround("widen-elements", body, { variant })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u32 = add(thread, 2)
      %2: u32 = and(argument_16, 255)
      store shared_memory:1(%1, %2)
      barrier()
      %3: u32 = load shared_memory:2(6)
      store array0:4(%0, %3)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u32 = add(thread, 2)
      %2: u32 = and(argument_16, 255)
      %3: u32 = add(thread, 2)
      %4: u32 = mul(thread, 4)
      %5: u32 = add(%4, 8)
      %6: u32 = and(argument_16, 255)
      store shared_memory_wide:4(%5, %6)
      barrier()
      %7: u32 = load shared_memory_wide:4(24)
      %8: u32 = load shared_memory_wide:4(28)
      %9: u32 = shl(%8, 8)
      %10: u32 = or(%7, %9)
      %11: u32 = and(%10, 65535)
      store array0:4(%0, %11)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("leaves an array for which there is no room, or that has atomics", () => {
  expect(irAround("widen-elements", body, { variant, target: { maxWorkgroupBytes: 4096 } })).not.toContain("_wide");
  expect(irAround("widen-elements", `${body} red.shared.add.u32 [%n], 1;`, { variant })).not.toContain("_wide");
});
