import { expect, test } from "vitest";
import { createContext } from "warploom";
import ptx from "../transformer.ptx?raw";
import { corpusOf } from "./corpus.ts";
import { Trainer } from "./trainer.ts";

const sum = (values: ArrayLike<number>) => Array.from(values).reduce((total, value) => total + value);

test.each(["emulator", "webgpu"] as const)(
  "every matrix's gradient agrees with finite differences on %s",
  async (device) => {
    using context = await createContext({ device, specialize: false, emulator: { workers: 1 } });
    const size = { width: 32, layers: 2, context: 4, passages: 2, tests: 1, slices: 2 };
    const trainer = new Trainer(context, await context.loadModule(ptx), size, corpusOf("a line", "a weaver's warp"));
    const { weights, gradients, losses, forward, matrices, counts } = trainer.network;
    // The first weights are so small that attention would be nearly even.
    const start = (await weights.read()).map((weight) => 2 * weight);
    weights.write(start);
    trainer.differentiate(0.25);
    const slices = await gradients.read();
    const gradient = start.map((_, index) => slices[index] + slices[index + start.length]);

    const lossAt = async (direction: Float32Array, distance: number) => {
      weights.write(start.map((weight, index) => weight + distance * direction[index]));
      context.queue.replay(forward);
      return sum((await losses.read()).subarray(0, counts.learning)) / counts.learning;
    };
    expect(matrices).toHaveLength(10);
    for (const { name, offset, inputs, outputs } of matrices) {
      const isInside = (index: number) => index >= offset && index < offset + inputs * outputs;
      const steepest = gradient.map((slope, index) => (isInside(index) ? slope : 0));
      // A gradient that lacks a term can still be right along itself.
      const arbitrary = gradient.map((_, index) => (isInside(index) ? Math.sin(index * index) : 0));
      const lengthOf = (vector: Float32Array) => Math.sqrt(sum(vector.map((value) => value * value)));
      for (const vector of [steepest, arbitrary]) {
        const length = lengthOf(vector);
        const direction = vector.map((value) => value / length);
        const predicted = sum(direction.map((value, index) => value * gradient[index]));
        // A long step feels the curvature, and a short one the rounding.
        const step = 0.01 / Math.max(1, Math.abs(predicted));
        const measured = ((await lossAt(direction, step)) - (await lossAt(direction, -step))) / (2 * step);
        expect(Math.abs(measured - predicted), name).toBeLessThan(5e-5 + 1e-3 * Math.abs(predicted));
      }
    }
  },
);
