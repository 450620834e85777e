/** Runs each example, and computes the same thing on the CPU in double precision. */
import { createContext } from "warploom";
import { cholesky } from "../../examples/stf/cholesky.ts";
import { conjugateGradients } from "../../examples/stf/conjugate-gradients.ts";
import { hierarchicalSum } from "../../examples/stf/hierarchical-sum.ts";
import { jacobi } from "../../examples/stf/jacobi.ts";
import { splitStencil } from "../../examples/stf/split-stencil.ts";

const noise = (length) => Float32Array.from({ length }, (_, index) => Math.abs(Math.sin(index * 12.9898) * 437.5) % 1);

/** NaN if either side has one. */
const largestDifference = (actual, expected) =>
  expected.reduce((largest, value, index) => Math.max(largest, Math.abs(value - actual[index])), 0);

/** Applies `update` to the inside of a field. */
const sweep = (field, columns, update) =>
  field.map((value, at) => {
    const neighbours = [at - 1, at + 1, at - columns, at + columns];
    const isEdge = at % columns === 0 || (at + 1) % columns === 0 || at < columns || at + columns >= field.length;
    return isEdge
      ? value
      : update(
          value,
          neighbours.reduce((sum, other) => sum + field[other], 0),
        );
  });

function factorOf(matrix, n) {
  const factor = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * n + j];
      for (let k = 0; k < j; k++) rest -= factor[i * n + k] * factor[j * n + k];
      factor[i * n + j] = i === j ? Math.sqrt(rest) : rest / factor[j * n + j];
    }
  }
  return factor;
}

const checks = {
  async sum([context]) {
    const values = noise(20_011);
    const expected = values.reduce((sum, value) => sum + value, 0);
    return { error: Math.abs((await hierarchicalSum(context, values)) / expected - 1) };
  },

  async jacobi([context]) {
    const [rows, columns, tolerance] = [19, 23, 4e-3];
    const field = noise(rows * columns).fill(2, 0, columns);
    let expected = Float64Array.from(field);
    let expectedSweeps = 0;
    for (let change = Infinity; change >= tolerance; expectedSweeps++) {
      const next = sweep(expected, columns, (_, around) => around / 4);
      change = largestDifference(next, expected);
      expected = next;
    }
    const sweeps = await jacobi(context, field, [rows, columns], tolerance);
    return { error: largestDifference(field, expected), sweeps, expectedSweeps };
  },

  async conjugateGradients([context]) {
    const n = 700;
    const rows = Array.from({ length: n }, (_, row) =>
      [-25, -1, 0, 1, 25].map((offset) => [row + offset, offset ? -1 : 4.5]).filter(([at]) => at >= 0 && at < n),
    );
    const rowStarts = new Int32Array(n + 1);
    for (const [row, entries] of rows.entries()) rowStarts[row + 1] = rowStarts[row] + entries.length;
    const matrix = {
      rowStarts,
      columns: Int32Array.from(rows.flat(), ([column]) => column),
      values: Float32Array.from(rows.flat(), ([, value]) => value),
    };
    const expected = noise(n);
    const b = Float32Array.from(rows, (entries) => entries.reduce((sum, [at, value]) => sum + value * expected[at], 0));
    const { solution, ...counts } = await conjugateGradients(context, matrix, b, 1e-5);
    return { error: largestDifference(solution, expected), ...counts };
  },

  async cholesky([context]) {
    const [count, size] = [4, 12];
    const n = count * size;
    const entries = noise(n * n);
    const matrix = entries.map((value, at) => {
      const [i, j] = [Math.floor(at / n), at % n];
      return i === j ? n : (value + entries[j * n + i]) / 2;
    });
    const { factor, dot } = await cholesky(context, matrix, count, size);
    return { error: largestDifference(factor, factorOf(matrix, n)), dot };
  },

  async stencil(contexts) {
    const [rows, columns, steps] = [31, 20, 6];
    const field = noise(rows * columns);
    let expected = Float64Array.from(field);
    for (let step = 0; step < steps; step++) {
      expected = sweep(expected, columns, (value, around) => value + 0.2 * (around - 4 * value));
    }
    const { result, bytesMoved } = await splitStencil(contexts, field, [rows, columns], steps);
    // The field goes out with two halo rows and comes back; between steps two rows go by way of the host.
    const leastBytes = 4 * columns * (2 * rows + 2 + 4 * (steps - 1));
    return { error: largestDifference(result, expected), bytesMoved, leastBytes };
  },
};

export async function checkExample(name, devices) {
  const contexts = await Promise.all(devices.map((device) => createContext({ device })));
  try {
    return await checks[name](contexts);
  } finally {
    for (const context of contexts) context.dispose();
  }
}
