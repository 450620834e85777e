// Laplace's equation by Jacobi iteration. The whole loop, with its test for convergence, is one launch.
import type { Context } from "warploom";
import { con, createTaskContext, mem } from "warploom/stf";

const body = /* wgsl */ `
  // The largest change of a sweep. Floats that are not negative order as their bits do.
  let change = th.storage<atomic<u32>>();
  var sweep = 0;
  while (sweep < limit) {
    var largest = 0.0;
    for (i, j in th.partition([u_shape.x - 2, u_shape.y - 2])) {
      let at = (i + 1) * u_shape.y + j + 1;
      next[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - u_shape.y] + u[at + u_shape.y]);
      largest = max(largest, abs(next[at] - u[at]));
    }
    atomicMax(&change[sweep % 2], bitcast<u32>(largest));
    th.sync();

    for (i, j in th.partition([u_shape.x - 2, u_shape.y - 2])) {
      let at = (i + 1) * u_shape.y + j + 1;
      u[at] = next[at];
    }
    atomicStore(&change[1 - sweep % 2], 0u);
    let converged: bool = bitcast<f32>(atomicLoad(&change[sweep % 2])) < tolerance;
    sweep++;
    th.sync();
    if (converged) { break; }
  }
  if (th.rank() == 0) { sweeps[0] = sweep; }`;

/** Relaxes the inside of `field` in place, until no value changes by `tolerance`. Resolves to the number of sweeps. */
export async function jacobi(
  context: Context,
  field: Float32Array,
  shape: [rows: number, columns: number],
  tolerance: number,
  limit = 10_000,
): Promise<number> {
  const tasks = createTaskContext(context);
  const count = new Int32Array(1);
  const u = tasks.data(field, { label: "u", shape });
  const next = tasks.data(Float32Array, shape, { label: "next" });
  const sweeps = tasks.data(count, { label: "sweeps" });

  const given = { tolerance, limit: { i32: limit }, u: u.readWrite(), next: next.write(), sweeps: sweeps.write() };
  tasks.launch(con(mem(8), con(64)), given, body, { label: "jacobi" });
  await tasks.finalize();
  return count[0];
}
