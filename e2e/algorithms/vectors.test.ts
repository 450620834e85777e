import fc from "fast-check";
import { expect, test } from "vitest";
import { loadAlgorithms } from "warploom/algorithms";
import { checkProperty, onBothDevices, smallIntegers, viewOf } from "./numeric-support.ts";

const size = (max: number) => fc.oneof(fc.nat(2), fc.integer({ min: 3, max }));
const increment = fc.constantFrom(1, 1, 3, -1, -2);
const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

onBothDevices("vector operations", (device) => {
  const type = fc.constantFrom<Float32ArrayConstructor | Float64ArrayConstructor>(
    Float32Array,
    device.isThorough ? Float64Array : Float32Array,
  );

  /** A vector with gaps, and what its array should hold once it has new elements. */
  function vector(Type: Float32ArrayConstructor | Float64ArrayConstructor, n: number, step: number, seed: number) {
    const all = smallIntegers(n * Math.abs(step), seed);
    const places = Array.from({ length: n }, (_, index) => (step < 0 ? n - 1 - index : index) * Math.abs(step));
    const view = viewOf(device.context, Type as Float32ArrayConstructor, all, seed % 3);
    async function expectElements(elements: number[]) {
      for (const [index, place] of places.entries()) all[place] = elements[index] + 0;
      expect(await view.take()).toEqual(all);
    }
    return { array: view.array, elements: places.map((place) => all[place]), expectElements };
  }
  const pairs = fc.record({ n: size(600), incX: increment, incY: increment, Type: type });

  test("updates agree with plain JavaScript", () =>
    checkProperty(12, pairs, async ({ n, incX, incY, Type }) => {
      const { queue } = device.context;
      const { axpy, scal, copy, swap, rot } = await loadAlgorithms(
        device.context,
        "axpy",
        "scal",
        "copy",
        "swap",
        "rot",
      );
      const [x, y, z] = [vector(Type, n, incX, 1), vector(Type, n, incY, 2), vector(Type, n, incY, 3)];
      const pair = { x: x.array, y: y.array, incX, incY };
      axpy(queue, { ...pair, alpha: 3 });
      scal(queue, { x: x.array, incX, n, alpha: -2 });
      copy(queue, { ...pair, y: z.array });
      swap(queue, pair);
      rot(queue, { ...pair, cos: 2, sin: 5 });
      const [u, v] = [x.elements.map((value, i) => y.elements[i] + 3 * value), x.elements.map((value) => -2 * value)];
      await z.expectElements(v);
      await x.expectElements(u.map((value, i) => 2 * value + 5 * v[i]));
      await y.expectElements(u.map((value, i) => 2 * v[i] - 5 * value));
    }));

  test("sums agree with plain JavaScript", () =>
    checkProperty(
      10,
      pairs,
      async ({ n, incX, incY, Type }) => {
        const { context } = device;
        const { dot, asum, nrm2, iamax, iamin } = await loadAlgorithms(
          context,
          "dot",
          "asum",
          "nrm2",
          "iamax",
          "iamin",
        );
        const [x, y] = [vector(Type, n, incX, 4), vector(Type, n, incY, 5)];
        const [sums, places] = [context.allocate(Type as Float32ArrayConstructor, 3), context.allocate(Int32Array, 2)];
        const one = { x: x.array, incX };
        dot(context.queue, { ...one, y: y.array, incY, output: sums });
        asum(context.queue, { ...one, output: sums.subarray(1) });
        nrm2(context.queue, { ...one, output: sums.subarray(2) });
        iamax(context.queue, { ...one, output: places });
        iamin(context.queue, { ...one, output: places.subarray(1), firstIndex: 1 });
        const sizes = x.elements.map(Math.abs);
        const [product, sum, norm] = await sums.read();
        expect([product, sum]).toEqual([total(x.elements.map((value, i) => value * y.elements[i])), total(sizes)]);
        expect(norm).toBeCloseTo(Math.sqrt(total(sizes.map((value) => value ** 2))), 4);
        expect([...(await places.read())]).toEqual([
          sizes.indexOf(Math.max(...sizes)),
          sizes.indexOf(Math.min(...sizes)) + 1,
        ]);
      },
      [{ n: 12_345, incX: -1, incY: 1, Type: Float32Array }],
    ));

  test.each([
    [3e30, 4e30],
    [3e-30, 4e-30],
    [9e11, 1.2e12],
    [9e-13, 1.2e-12],
  ])("the norm of %d and %d stays in range", async (...values) => {
    const { context } = device;
    const { nrm2 } = await loadAlgorithms(context, "nrm2");
    const output = context.allocate(Float32Array, 1);
    nrm2(context.queue, { x: context.upload(Float32Array.from(values)), output });
    expect((await output.read())[0] / Math.hypot(...values)).toBeCloseTo(1, 5);
  });

  test("a NaN hides no other element from iamax and iamin", async () => {
    const { context } = device;
    const { iamax, iamin } = await loadAlgorithms(context, "iamax", "iamin");
    const x = context.upload(Float32Array.of(NaN, NaN, 2, 9, 1));
    const output = context.allocate(Int32Array, 3);
    iamax(context.queue, { x, output });
    iamin(context.queue, { x, output: output.subarray(1) });
    iamax(context.queue, { x, n: 2, output: output.subarray(2) });
    expect([...(await output.read())]).toEqual([3, 4, 0]);
  });

  test("a factor may be an element of the result", async () => {
    const { context } = device;
    const { scal } = await loadAlgorithms(context, "scal");
    const x = context.upload(new Float32Array(600).fill(2));
    scal(context.queue, { x, alpha: x });
    expect(new Set(await x.read())).toEqual(new Set([4]));
  });

  const products = fc.record({
    m: size(70),
    n: size(300),
    transpose: fc.boolean(),
    incX: increment,
    incY: increment,
    beta: fc.nat(2),
    Type: type,
  });
  const long = { incX: 1, incY: -2, beta: 2, Type: Float32Array };

  test("gemv agrees with plain JavaScript", () =>
    checkProperty(
      20,
      products,
      async ({ m, n, transpose, incX, incY, beta, Type }) => {
        const { gemv } = await loadAlgorithms(device.context, "gemv");
        const lda = n + 1;
        const [a, x, y] = [
          vector(Type, m * lda, 1, 7),
          vector(Type, transpose ? m : n, incX, 8),
          vector(Type, transpose ? n : m, incY, 9),
        ];
        gemv(device.context.queue, {
          a: a.array,
          x: x.array,
          y: y.array,
          m,
          n,
          lda,
          transpose,
          incX,
          incY,
          alpha: 2,
          beta,
        });
        const sumOf = (i: number) =>
          total(x.elements.map((value, j) => value * a.elements[transpose ? j * lda + i : i * lda + j]));
        await y.expectElements(y.elements.map((value, i) => 2 * sumOf(i) + beta * value));
      },
      [
        { ...long, m: 2, n: 17_001, transpose: false },
        { ...long, m: 777, n: 33, transpose: true },
      ],
    ));

  test("geam agrees with plain JavaScript", () =>
    checkProperty(10, products, async ({ m, n, transpose, beta, Type }) => {
      const { geam } = await loadAlgorithms(device.context, "geam");
      const [a, c] = [vector(Type, m * n, 1, 1), vector(Type, m * n, 1, 2)];
      geam(device.context.queue, { a: a.array, b: c.array, c: c.array, m, n, transposeA: transpose, alpha: 3, beta });
      const from = (index: number) => (transpose ? (index % n) * m + Math.floor(index / n) : index);
      await c.expectElements(c.elements.map((value, index) => 3 * a.elements[from(index)] + beta * value));
    }));

  test("says what is wrong with the arguments", async () => {
    const { queue } = device.context;
    const { axpy, geam } = await loadAlgorithms(device.context, "axpy", "geam");
    const [x, y] = [4, 3].map((length) => device.context.allocate(Float32Array, length));
    expect(() => axpy(queue, { x, y, alpha: 1 })).toThrow("axpy: y has 3 elements, and needs 4");
    expect(() => axpy(queue, { x, y, alpha: 1, incY: 0 })).toThrow("several results in one element");
    expect(() => axpy(queue, { x, y: x.subarray(1), n: 3, alpha: 1 })).toThrow("y overlaps x");
    expect(() => geam(queue, { a: x, c: x, m: 2, n: 2, transposeA: true })).toThrow("c overlaps a");
    const padded = device.context.allocate(Float32Array, 6);
    const inPlace = { a: padded, c: padded, m: 2, n: 2, lda: 3, ldc: 3 };
    expect(() => geam(queue, { ...inPlace, transposeA: true })).toThrow("c overlaps a");
    expect(() => geam(queue, { ...inPlace, beta: 1 })).toThrow("beta is given without b");
    expect(() => axpy(queue, x as never)).toThrow("axpy: arrays are given by name, as in { x, y }");
  });
});
