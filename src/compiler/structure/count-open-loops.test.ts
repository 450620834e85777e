import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("nests a loop that follows links in two that are counted", () => {
  const body = "mov.u32 %r0, %n; L: ld.shared.u32 %r0, [%r0]; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;";
  expect(irAround("count-open-loops", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    %0 := argument_16
    loop
      %1: u32 = sar(%0, 2)
      %2: u32 = readElement shared_memory(%1)
      %3: bool = ne(%2, 0)
      if %3
      else
        break
      %0 := %2
    AFTER
    %0 := argument_16
    loop at most 4294967295 times
      write ran_out(0)
      loop at most 4294967295 times
        %1: u32 = sar(%0, 2)
        %2: u32 = readElement shared_memory(%1)
        %3: bool = ne(%2, 0)
        if %3
        else
          break
        %0 := %2
        write ran_out(eq(turn(), 4294967294))
      if not(read ran_out())
        break
    "
  `);
});
