import { expect, test } from "vitest";
import { createContext } from "warploom";
import { irAround, kernelOf } from "../test-kernels.ts";

/** Stores the number of the first element of `a` that is above the thread's index, in fives, or else 99. */
const ladder = (offsets: number[]): string => `
  ${offsets
    .map(
      (offset, at) =>
        `ld.global.u32 %r0, [%a+${offset}]; setp.lt.u32 %p0, %t, %r0; mov.u32 %r1, ${5 * at}; @%p0 bra done;`,
    )
    .join("\n")}
  mov.u32 %r1, 99;
  done: mad.wide.u32 %rd0, %t, 4, %b; st.global.u32 [%rd0], %r1;`;

const falling = [28, 24, 20, 16, 12, 8, 4];
const after = (ir: string): string => ir.slice(ir.indexOf("AFTER"));

test("turns a ladder into a loop", () => {
  expect(after(irAround("roll-ladders", ladder([32, ...falling]), { generalForms: true }))).toMatchInlineSnapshot(`
    "AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u64 = add(%0, 32)
      %3: u32 = load global:4(%2)
      %4: bool = ult(thread, %3)
      branch %4 b4, b1
    b1: from b0, b2
      %5: u32 = phi(0, %14)
      %6: u64 = zext(%5)
      %7: u64 = mul(%6, 18446744073709551612)
      %8: u64 = add(%7, 28)
      %9: u32 = mul(%5, 5)
      %10: u32 = add(%9, 5)
      %11: u64 = add(%0, %8)
      %12: u32 = load global:4(%11)
      %13: bool = ult(thread, %12)
      branch %13 b4, b2
    b2: from b1
      %14: u32 = add(%5, 1)
      %15: u32 = add(zero, 7)
      %16: bool = ult(%14, %15)
      branch %16 b1, b3
    b3: from b2
      jump b4
    b4: from b0, b1, b3
      %17: u32 = phi(0, %10, 99)
      %18: u64 = zext(thread)
      %19: u64 = mul(%18, 4)
      %20: u64 = add(%19, %1)
      store global:4(%20, %17)
      exit
    "
  `);
});

test("leaves uneven ladders, and those of small kernels", () => {
  const loads = (ir: string) => after(ir).match(/load/g)?.length;
  expect(loads(irAround("roll-ladders", ladder([32, 28, 24, 20, 12, 8, 4]), { generalForms: true }))).toBe(7);
  expect(loads(irAround("roll-ladders", ladder([32, ...falling])))).toBe(8);
});

test("a rolled ladder leaves by the right rung", async () => {
  using context = await createContext({ device: "webgpu", generalForms: true });
  using module = await context.loadModule(kernelOf(ladder([32, ...falling, 0])).replace(".entry", ".visible .entry"));
  using bounds = context.upload(Uint32Array.of(9, 8, 7, 6, 5, 4, 3, 2, 1));
  using found = context.allocate(Uint32Array, 10);
  context.queue.launch(module.kernels.k, { grid: 1, block: 10 }, [bounds, found, 0]);
  expect([...(await found.read())]).toEqual([0, 5, 10, 15, 20, 25, 30, 35, 40, 99]);
});
