import fc from "fast-check";
import { expect, test } from "vitest";
import { loadAlgorithms } from "warploom/algorithms";
import { chooseTiling } from "../../src/algorithms/blas/tiling.ts";
import { halfBits } from "../../src/ptx/half-bits.ts";
import { checkProperty, checksAllKernels, onBothDevices, smallIntegers, viewOf } from "./numeric-support.ts";

const size = fc.oneof(fc.integer({ min: 0, max: 2 }), fc.integer({ min: 3, max: 19 }));
const products = fc.record({
  m: size,
  n: size,
  k: size,
  batches: fc.integer({ min: 0, max: 3 }),
  transposeA: fc.boolean(),
  transposeB: fc.boolean(),
  /** Sizes, gaps and offsets are multiples of it. */
  unit: fc.constantFrom(1, 4),
  gap: fc.nat(2),
  alpha: fc.constantFrom(1, -2, 0),
  beta: fc.constantFrom(0, 1, 3),
  input: fc.constantFrom("f32", "f32", "f16", "f64"),
  isHalfOutput: fc.boolean(),
});
type Product = typeof products extends fc.Arbitrary<infer T> ? T : never;

const common = products.map((product): Product => ({ ...product, input: "f32", unit: 1, gap: 1 }));

const plain = {
  batches: 1,
  transposeA: false,
  transposeB: true,
  unit: 1,
  gap: 1,
  alpha: 1,
  beta: 1,
  isHalfOutput: false,
};
const split: Product = { ...plain, m: 3, n: 5, k: 1001, batches: 2, input: "f32" };
/** Only a product that fills a large GPU takes the large tiles. */
const large: Product[] = [
  { ...plain, m: 31, n: 32, k: 3, unit: 4, batches: 132, input: "f32" },
  { ...plain, m: 127, n: 125, k: 9, batches: 132, input: "f32", transposeA: true, transposeB: false },
  { ...plain, m: 31, n: 32, k: 3, unit: 4, batches: 132, input: "f16", transposeA: true, transposeB: false },
];

test("the examples reach split sums and each large tile", () => {
  expect(chooseTiling(split, 4, false).splits).toBeGreaterThan(1);
  const kernels = large.map(({ m, n, k, unit, batches, input }) => {
    const product = { m: m * unit, n: n * unit, k: k * unit, batches };
    return chooseTiling(product, input === "f16" ? 2 : 4, unit === 4).tile.kernel;
  });
  expect(kernels).toEqual(["gemm_f32_128_aligned", "gemm_f32_128", "gemm_f16_128_aligned"]);
});

function matrices(rows: number, columns: number, isTransposed: boolean, { batches, gap, unit }: Product, seed: number) {
  const leading = (isTransposed ? rows : columns) + gap * unit;
  const stride = leading * (isTransposed ? columns : rows) + gap * unit;
  const indexOf = (batch: number, row: number, column: number) =>
    batch * stride + (isTransposed ? column * leading + row : row * leading + column);
  return { leading, stride, indexOf, values: smallIntegers(batches * stride, seed) };
}

onBothDevices("gemm", (device) => {
  async function check(product: Product) {
    const { context } = device;
    const { gemm } = await loadAlgorithms(context, "gemm");
    const { batches, transposeA, transposeB, unit, gap, alpha, beta, input } = product;
    const [m, n, k] = [product.m * unit, product.n * unit, product.k * unit];
    const [a, b] = [matrices(m, k, transposeA, product, 1), matrices(k, n, transposeB, product, 2)];
    const c = matrices(m, n, false, product, 3);
    const expected = [...c.values];
    for (let batch = 0; batch < batches; batch++)
      for (let row = 0; row < m; row++)
        for (let column = 0; column < n; column++) {
          let sum = 0;
          for (let term = 0; term < k; term++)
            sum += a.values[a.indexOf(batch, row, term)] * b.values[b.indexOf(batch, term, column)];
          const index = c.indexOf(batch, row, column);
          expected[index] = alpha * sum + beta * c.values[index] + 0;
          if (beta === 0) c.values[index] = Number.NaN;
        }

    const output = input === "f16" && !product.isHalfOutput ? "f32" : input;
    const encode = (type: Product["input"], values: number[]) =>
      type === "f16" ? values.map((value) => halfBits("f16", value)) : values;
    const view = (type: Product["input"], values: number[]) =>
      viewOf<Float32Array | Float64Array | Uint16Array>(
        context,
        { f16: Uint16Array, f32: Float32Array, f64: Float64Array }[type],
        encode(type, values),
        gap * unit,
      );
    const views = [view(input, a.values), view(input, b.values), view(output, c.values)];
    gemm(context.queue, {
      ...{
        a: views[0].array,
        b: views[1].array,
        c: views[2].array,
        m,
        n,
        k,
        batches,
        transposeA,
        transposeB,
        alpha,
        beta,
      },
      ...{ lda: a.leading, ldb: b.leading, ldc: c.leading, strideA: a.stride, strideB: b.stride, strideC: c.stride },
    });
    const [, , got] = await Promise.all(views.map((each) => each.take()));
    const wanted = encode(output, expected);
    const isZeroHalf = (index: number) => output === "f16" && got[index] === 0x8000 && wanted[index] === 0;
    expect(got.findIndex((value, index) => value !== wanted[index] && !isZeroHalf(index))).toBe(-1);
  }

  test(
    "agrees with plain JavaScript",
    () => checkProperty(30, device.isThorough ? products : common, check, [split]),
    600_000,
  );

  test.runIf(checksAllKernels).each(large)("fills large tiles of $input", check);

  test.runIf(device.isThorough)(
    "reads factors on the device at each replay, and shares a matrix among a batch",
    async () => {
      const { context } = device;
      const { gemm } = await loadAlgorithms(context, "gemm");
      const [a, b, c, factors] = [
        [1, 2, 3],
        [1, 1, 1, 0, 1, 0],
        [1, 1],
        [0, 0],
      ].map((values) => context.upload(Float32Array.from(values)));
      const [alpha, beta] = [factors, factors.subarray(1)];
      const graph = context.record((recorder) =>
        gemm(recorder, { a, b, c, m: 1, n: 1, k: 3, batches: 2, strideA: 0, alpha, beta }),
      );
      for (const values of [
        [2, 1],
        [1, -1],
      ]) {
        factors.write(Float32Array.from(values));
        context.queue.replay(graph);
      }
      expect([...(await c.read())]).toEqual([6 - 13, 2 - 5]);
    },
  );

  test("says what is wrong with its arguments", async () => {
    const { context } = device;
    const { gemm } = await loadAlgorithms(context, "gemm");
    const [a, b, c] = [6, 6, 8].map((length) => context.allocate(Float32Array, length));
    const run = (changes: object) => () => gemm(context.queue, { a, b, c, m: 2, n: 2, k: 3, ...changes });
    expect(run({ k: 4 })).toThrow("gemm: a has 6 elements, and needs 8");
    expect(run({ k: undefined })).toThrow("k must be an integer");
    expect(run({ lda: 2 })).toThrow("lda must be an integer from 3");
    expect(run({ c: a })).toThrow("c overlaps a");
    expect(run({ b: b.as(Int32Array) })).toThrow("b must be of Float32Array, not of Int32Array");
    expect(run({ alpha: "2" })).toThrow('alpha must be a number or a device array, not "2"');
    expect(run({ batches: 2, strideA: 0, strideB: 0, strideC: 1 })).toThrow("several results in one element");
  });
});
