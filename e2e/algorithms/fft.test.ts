import fc from "fast-check";
import { expect, test } from "vitest";
import { loadAlgorithms } from "warploom/algorithms";
import { checkProperty, checksAllKernels, onBothDevices, smallIntegers, viewOf } from "./numeric-support.ts";

type Complex = readonly [re: number, im: number];
const volume = (sizes: readonly number[]) => sizes.reduce((total, size) => total * size, 1);

/** By the definition, after splitting off each small factor. */
function transformLine(line: Complex[], sign: number): Complex[] {
  const n = line.length;
  const factor = [2, 3, 5, 7].find((each) => n % each === 0) ?? n;
  if (n <= 1) return line;
  const parts = Array.from({ length: factor }, (_, part) =>
    transformLine(
      Array.from({ length: n / factor }, (_, index) => line[index * factor + part]),
      sign,
    ),
  );
  return line.map((_, k) => {
    let [re, im] = [0, 0];
    for (let part = 0; part < factor; part++) {
      const [x, y] = parts[part][k % (n / factor)];
      const angle = (sign * 2 * Math.PI * ((part * k) % n)) / n;
      re += x * Math.cos(angle) - y * Math.sin(angle);
      im += x * Math.sin(angle) + y * Math.cos(angle);
    }
    return [re, im];
  });
}

function transform(values: Complex[], shape: number[], sign: number): Complex[] {
  const result = [...values];
  for (const [axis, length] of shape.entries()) {
    const step = volume(shape.slice(axis + 1));
    for (let start = 0; start < values.length; start++) {
      if (Math.floor(start / step) % length > 0) continue;
      const line = transformLine(
        Array.from({ length }, (_, index) => result[start + index * step]),
        sign,
      );
      for (const [index, value] of line.entries()) result[start + index * step] = value;
    }
  }
  return result;
}

/** Where each value lies when the batch is the slowest or the fastest axis, and each axis is followed by a gap. */
function layOut(extents: number[], gap: number, isInterleaved: boolean) {
  const axes = [...extents.keys()].reverse();
  const strides: number[] = [];
  let span = 1;
  for (const axis of isInterleaved ? [0, ...axes.slice(0, -1)] : axes) {
    strides[axis] = span;
    span = span * extents[axis] + gap;
  }
  const places = extents.reduce(
    (starts, extent, axis) =>
      starts.flatMap((start) => Array.from({ length: extent }, (_, i) => start + i * strides[axis])),
    [0],
  );
  return { strides, span, places };
}

const length = (max: number) => fc.oneof(fc.nat(3), fc.integer({ min: 1, max }), fc.constantFrom(16, 32));
const transforms = fc.record({
  name: fc.constantFrom("fft", "ifft", "rfft", "irfft"),
  shape: fc.oneof(
    fc.tuple(length(300)),
    fc.tuple(length(40), length(20)),
    fc.tuple(fc.nat(5), length(7), fc.nat(6)),
  ) as fc.Arbitrary<number[]>,
  batches: fc.constantFrom(1, 2, 3, 0),
  gap: fc.nat(1),
  offset: fc.nat(2),
  isInterleaved: fc.boolean(),
  isInPlace: fc.boolean(),
});
type Transform = typeof transforms extends fc.Arbitrary<infer T> ? T : never;

const plain = { name: "fft", batches: 1, gap: 0, offset: 0, isInterleaved: false, isInPlace: false } as const;
/** Every last stage of a power of two, several passes of both kernels, and primes that are taken in both ways. */
const examples: Transform[] = [
  ...[64, 128, 256, 512, 4096, 8192, 2 * 3 * 5 * 7 * 11, 31, 37, 2053].map((n) => ({ ...plain, shape: [n] })),
  { ...plain, name: "rfft", shape: [8192], isInPlace: true },
  { ...plain, name: "irfft", shape: [1215], batches: 2 },
  { ...plain, name: "ifft", shape: [2048, 3], isInPlace: true },
  { ...plain, name: "irfft", shape: [41, 2, 43], batches: 2 },
];
const threePasses = { ...plain, shape: [3 ** 5 * 5 * 7 * 8] };

onBothDevices("Fourier transforms", (device) => {
  async function check({ name, shape, batches, gap, offset, isInterleaved, isInPlace }: Transform) {
    const { context } = device;
    const algorithm = (await loadAlgorithms(context, name))[name];
    const last = shape[shape.length - 1];
    const numbers = smallIntegers(2 * batches * volume(shape), last);
    const isReal = name.endsWith("rfft");
    const signal = Array.from(
      { length: numbers.length / 2 },
      (_, i): Complex => [numbers[2 * i], isReal ? 0 : numbers[2 * i + 1]],
    );
    const kept = isReal && last > 0 ? (last >> 1) + 1 : last;
    const spectrum = transform(signal, shape, -1).filter((_, index) => index % last < kept);
    const sides = [
      { values: signal, parts: isReal ? 1 : 2, ...layOut([batches, ...shape], gap, isInterleaved) },
      { values: spectrum, parts: 2, ...layOut([batches, ...shape.slice(0, -1), kept], gap, isInterleaved) },
    ];
    const isInverse = name.startsWith("i");
    const [from, to] = isInverse ? sides.reverse() : sides;
    const floats = Math.max(from.span * from.parts, to.span * to.parts);
    const fill = (all: number[], { places, values, parts }: typeof from) => {
      for (const [index, place] of places.entries())
        for (let part = 0; part < parts; part++) all[place * parts + part] = Math.fround(values[index][part]) + 0;
      return all;
    };

    const given = fill(new Array(floats).fill(7), from);
    const input = viewOf(context, Float32Array, given, offset);
    const output = isInPlace ? input : viewOf(context, Float32Array, new Array(floats).fill(7), 2 - offset);
    const scale = isInverse ? 1 / volume(shape) : 1;
    const strides = { inputStrides: from.strides, outputStrides: to.strides };
    algorithm(context.queue, { input: input.array, output: output.array, shape, batches, scale, ...strides });
    const got = await output.take();
    if (!isInPlace) expect((await input.take()).every((value, index) => value === given[index])).toBe(true);
    const wanted = fill(isInPlace ? given : new Array(floats).fill(7), to);
    const energy = (values: readonly number[]) => values.reduce((sum, value) => sum + value ** 2, 0);
    const error = energy(got.map((value, index) => value - wanted[index]));
    expect(Math.sqrt(error)).toBeLessThanOrEqual(1e-6 * Math.sqrt(energy(to.values.flat())));
  }

  // Memory that is both read and written makes another shader of each kernel, and so does Bluestein's way.
  const checkApart = (each: Transform) =>
    check({ ...each, shape: [volume(each.shape.map((n) => Math.min(n, 16)))], isInPlace: false });
  test(
    "agree with the definition",
    () =>
      device.isThorough
        ? checkProperty(25, transforms, check, examples)
        : checkProperty(8, transforms, checkApart, [{ ...plain, shape: [16, 2] }]),
    600_000,
  );

  test.runIf(checksAllKernels)("take three passes over a long line", () => check(threePasses));

  test.runIf(device.isThorough)("run in a graph, with the padded rows of a transform in place", async () => {
    const { context } = device;
    const { rfft, irfft } = await loadAlgorithms(context, "rfft", "irfft");
    const data = context.upload(Float32Array.of(1, 2, 3, 4, 0, 0, 5, 6, 7, 8, 0, 0));
    const both = { input: data, output: data, shape: [2, 4] };
    const graph = context.record((recorder) => {
      rfft(recorder, { ...both, inputStrides: [12, 6, 1] });
      irfft(recorder, { ...both, outputStrides: [12, 6, 1], scale: 0.25 });
    });
    context.queue.replay(graph);
    context.queue.replay(graph);
    const rows = [...(await data.read())].filter((_, index) => index % 6 < 4);
    expect(rows.map(Math.round)).toEqual([4, 8, 12, 16, 20, 24, 28, 32]);
  });

  test("say what is wrong with their arguments", async () => {
    const { context } = device;
    const { rfft } = await loadAlgorithms(context, "rfft");
    const [input, output] = [8, 10].map((floats) => context.allocate(Float32Array, floats));
    const run = (changes: object) => () => rfft(context.queue, { input, output, shape: 8, ...changes });
    expect(run({ shape: [2, 4] })).toThrow("rfft: output has 10 elements, and needs 12");
    expect(run({ shape: [1, 1, 2, 4] })).toThrow("the length of shape must be one of 1, 2, 3, not 4");
    expect(run({ shape: 2.5 })).toThrow("shape[0] must be an integer");
    expect(run({ inputStrides: [1] })).toThrow("the length of inputStrides must be one of 2, not 1");
    expect(run({ shape: 4, batches: 2, outputStrides: [2, 1] })).toThrow("each of outputStrides must step over");
  });
});
