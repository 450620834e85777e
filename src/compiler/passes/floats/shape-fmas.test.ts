import { expect, test } from "vitest";
import { saturate } from "../../idioms/float-bits.ts";
import { Builder, floatBits } from "../../ir/builder.ts";
import { F32, Rounding } from "../../ir/formats.ts";
import { Graph } from "../../ir/graph.ts";
import { resolve, type Value } from "../../ir/ir.ts";
import { baselineTarget } from "../../target.ts";
import { irAround } from "../../test-kernels.ts";
import { shapeFmas } from "./shape-fmas.ts";

/** Which of the values that `build` gives end up as calls of library functions. */
function called(fusedMultiplyAdd: boolean, build: (b: Builder, inputs: Value[]) => Value[]): boolean[] {
  const graph = new Graph();
  const b = new Builder(graph);
  const inputs = [0, 4, 8, 12].map((offset) => b.asFloat(graph.word({ kind: "argument", offset })));
  const values = build(b, inputs);
  shapeFmas(graph, { ...baselineTarget, fusedMultiplyAdd });
  return values.map((value) => resolve(value).op === "call");
}

function reduction(b: Builder, [x]: Value[]): Value[] {
  const turns = b.call("round", b.binary("fmul", x, 0.63661975));
  const first = b.float("fma", turns, -1.5707963, x);
  return [first, b.float("fma", turns, -7.5497894e-8, first)];
}

test("emulates a range reduction only where fma is not fused", () => {
  expect(called(false, reduction)).toEqual([true, true]);
  expect(called(true, reduction)).toEqual([false, false]);
});

test("leaves a dot product native", () => {
  const steps = called(false, (b, [p, q, r, s]) => {
    const first = b.float("fma", p, q, 0);
    return [first, b.float("fma", r, s, first)];
  });
  expect(steps).toEqual([false, false]);
});

test("emulates the residual of a running total", () => {
  const steps = called(false, (b, [p, q, r]) => {
    const total = b.float("fma", p, q, 0);
    return [b.float("fma", b.float("fneg", b.binary("fdiv", total, r)), r, total)];
  });
  expect(steps).toEqual([true]);
});

test("rounds down natively only when the factor is known to be small", () => {
  const steps = called(true, (b, [x]) =>
    [saturate(b, F32, b.asBits(x)), b.asBits(b.call("saturate", x)), b.asBits(x)].map((factor) =>
      b.call("soft_fma", factor, floatBits(252), floatBits(12582913), Rounding.down),
    ),
  );
  expect(steps).toEqual([false, false, true]);
});

test("emulates the residual of a quotient where fma rounds twice", () => {
  const body = `div.approx.f32 %r0, %n, %t; neg.f32 %r1, %t; fma.rn.f32 %r0, %r1, %r0, %n;
    st.shared.u32 [tile], %r0;`;
  expect(irAround("shape-fmas", body, { target: { fusedMultiplyAdd: false } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fdiv(%0, %1)
      %3: f32 = fneg(%1)
      %4: f32 = fma(%3, %2, %0)
      %5: u32 = asBits(%4)
      store shared_memory:4(0, %5)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fdiv(%0, %1)
      %3: f32 = fneg(%1)
      %4: f32 = call f32_fused(%3, %2, %0)
      %5: u32 = asBits(%4)
      store shared_memory:4(0, %5)
      jump b1
    b1: from b0
      exit
    "
  `);
});
