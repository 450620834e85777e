// The heat equation on a grid of devices. Each holds its own rows, and only the rows at the seams move between steps.
import type { Context } from "warploom";
import { createTaskContext, grid } from "warploom/stf";
import ptx from "./split-stencil.ptx?raw";

export async function splitStencil(
  devices: readonly Context[],
  field: Float32Array,
  shape: [rows: number, columns: number],
  steps: number,
): Promise<{ result: Float32Array; bytesMoved: number }> {
  const tasks = createTaskContext(grid(devices));
  const diffuse = await tasks.loadKernel(ptx, "diffuse");
  let u = tasks.data(Float32Array, shape, { label: "even" });
  let next = tasks.data(Float32Array, shape, { label: "odd" });

  tasks.host({ u: u.write() }, ({ u }) => u.set(field));
  for (let step = 0; step < steps; step++) {
    tasks.parallelFor(shape, { rate: 0.2, u: u.read({ halo: 1 }), next: next.write() }, diffuse);
    [u, next] = [next, u];
  }
  const result = await tasks.wait(u);
  await tasks.finalize();
  return { result, bytesMoved: tasks.statistics.bytesMoved };
}
