import { expect, test } from "vitest";
import { Builder } from "../../ir/builder.ts";
import { Graph } from "../../ir/graph.ts";
import { resolve, type Value } from "../../ir/ir.ts";
import { irAround } from "../../test-kernels.ts";
import { keepRounding } from "./keep-rounding.ts";

/** The names of the values that end up hidden, among those that `build` gives. */
function hiddenAmong(build: (b: Builder, inputs: Value[]) => Record<string, Value>): string[] {
  const graph = new Graph();
  const b = new Builder(graph);
  const inputs = [0, 4, 8].map((offset) => b.asFloat(graph.word({ kind: "argument", offset })));
  const named = build(b, inputs);
  keepRounding(graph);
  return Object.keys(named).filter((name) => isHidden(resolve(named[name])));
}

const isHidden = (value: Value) => value.op === "asFloat" && value.args[0].op === "xor";

test("hides a sum from which a constant is taken again", () => {
  const hidden = hiddenAmong((b, [x]) => {
    const raised = b.binary("fadd", x, 12582912);
    return { raised, whole: b.binary("fadd", raised, -12582912) };
  });
  expect(hidden).toEqual(["raised"]);
});

test("hides the steps of Kahan's correction", () => {
  const hidden = hiddenAmong((b, [total, term]) => {
    const next = b.binary("fadd", total, term);
    const gained = b.binary("fsub", next, total);
    return { next, gained, lost: b.binary("fsub", gained, term) };
  });
  expect(hidden).toEqual(["next", "gained"]);
});

test("hides a product whose error an fma finds", () => {
  const hidden = hiddenAmong((b, [x, y]) => {
    const product = b.binary("fmul", x, y);
    return { product, error: b.float("fma", y, x, b.float("fneg", product)) };
  });
  expect(hidden).toEqual(["product"]);
});

test("hides a quotient whose remainder an fma finds", () => {
  const hidden = hiddenAmong((b, [x, divisor, reciprocal]) => {
    const quotient = b.binary("fmul", reciprocal, x);
    return { quotient, remainder: b.float("fma", b.float("fneg", divisor), quotient, x) };
  });
  expect(hidden).toEqual(["quotient"]);
});

test("hides a separately rounded product only where it could be fused", () => {
  const hidden = hiddenAmong((b, [x, y, z]) => {
    const [added, multiplied] = [b.binary("fmul", x, y), b.binary("fmul", x, z)];
    b.binary("fadd", b.float("rounded", added), z);
    b.binary("fmul", b.float("rounded", multiplied), y);
    return { added, multiplied };
  });
  expect(hidden).toEqual(["added"]);
});

test("hides a scaled argument and the first step of its reduction", () => {
  const hidden = hiddenAmong((b, [x, whole]) => {
    const argument = b.binary("fmul", x, 0.4);
    const first = b.float("fma", argument, 3.321928, whole);
    return { argument, first, second: b.float("fma", argument, 7.05937e-8, first) };
  });
  expect(hidden).toEqual(["argument", "first"]);
});

test("leaves ordinary arithmetic alone", () => {
  const hidden = hiddenAmong((b, [x, y, z]) => {
    const difference = b.binary("fsub", x, y);
    const first = b.float("fma", difference, difference, z);
    const second = b.float("fma", first, x, 0.5);
    return { difference, first, second, sum: b.binary("fadd", b.binary("fadd", second, x), x) };
  });
  expect(hidden).toEqual([]);
});

test("hides a rounded product from the sum that could absorb it", () => {
  const body = "mul.rn.f32 %r0, %n, %t; add.f32 %r0, %r0, %n; st.shared.u32 [tile], %r0;";
  expect(irAround("keep-rounding", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fmul(%0, %1)
      %3: f32 = rounded(%2)
      %4: f32 = fadd(%3, %0)
      %5: u32 = asBits(%4)
      store shared_memory:4(0, %5)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fmul(%0, %1)
      %3: u32 = asBits(%2)
      %4: u32 = xor(%3, zero)
      %5: f32 = asFloat(%4)
      %6: f32 = fadd(%5, %0)
      %7: u32 = asBits(%6)
      store shared_memory:4(0, %7)
      jump b1
    b1: from b0
      exit
    "
  `);
});
