// Conjugate gradients for a sparse matrix. Every iteration has the same tasks, so all but the first replay one graph.
import type { Context } from "warploom";
import { createTaskContext } from "warploom/stf";

/** A symmetric positive definite matrix, in compressed sparse rows. */
export interface SparseMatrix {
  readonly rowStarts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

const multiply = /* wgsl */ `
  var sum = 0.0;
  for (var entry = starts[i]; entry < starts[i + 1]; entry++) { sum += values[entry] * p[columns[entry]]; }
  q[i] = sum;
  pq += p[i] * sum;`;

const descend = /* wgsl */ `
  let alpha = rr[0] / pq[0];
  x[i] += alpha * p[i];
  r[i] -= alpha * q[i];
  next += r[i] * r[i];`;

/** Solves `matrix x = b`, until the residual's norm is below `tolerance`. */
export async function conjugateGradients(
  context: Context,
  matrix: SparseMatrix,
  b: Float32Array,
  tolerance: number,
): Promise<{ solution: Float32Array; iterations: number; graphsBuilt: number }> {
  const n = b.length;
  const tasks = createTaskContext(context, { recorded: true });
  const solution = new Float32Array(n);
  const a = {
    starts: tasks.data(matrix.rowStarts, { label: "row starts" }).read(),
    columns: tasks.data(matrix.columns, { label: "columns" }).read(),
    values: tasks.data(matrix.values, { label: "values" }).read(),
  };
  const x = tasks.data(solution, { label: "x" });
  const r = tasks.data(b.slice(), { label: "r" });
  const [p, q] = ["p", "q"].map((label) => tasks.data(Float32Array, n, { label }));
  const pq = tasks.data(Float32Array, 1, { label: "p.q" });
  let [rr, next] = ["r.r", "next r.r"].map((label) => tasks.data(Float32Array, 1, { label }));

  tasks.parallelFor(n, { r: r.read(), p: p.write(), rr: rr.reduce("sum") }, "p[i] = r[i]; rr += r[i] * r[i];");
  let iterations = 0;
  for (; iterations < n && Math.sqrt((await tasks.wait(rr))[0]) >= tolerance; iterations++) {
    tasks.parallelFor(n, { ...a, p: p.read(), q: q.write(), pq: pq.reduce("sum") }, multiply, { label: "multiply" });
    const vectors = { p: p.read(), q: q.read(), x: x.readWrite(), r: r.readWrite() };
    tasks.parallelFor(n, { ...vectors, rr: rr.read(), pq: pq.read(), next: next.reduce("sum") }, descend, {
      label: "descend",
    });
    const turn = "p[i] = r[i] + next[0] / rr[0] * p[i];";
    tasks.parallelFor(n, { r: r.read(), p: p.readWrite(), rr: rr.read(), next: next.read() }, turn, { label: "turn" });
    [rr, next] = [next, rr];
  }
  await tasks.finalize();
  return { solution, iterations, graphsBuilt: tasks.statistics.graphsBuilt };
}
