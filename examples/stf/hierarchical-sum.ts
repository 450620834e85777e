// A sum by teams of 32 threads. The policy fixes only the team; the device decides how many there are.
import type { Context } from "warploom";
import { con, createTaskContext, mem, par } from "warploom/stf";
import ptx from "./hierarchical-sum.ptx?raw";

export async function hierarchicalSum(context: Context, values: Float32Array): Promise<number> {
  const tasks = createTaskContext(context);
  const kernel = await tasks.loadKernel(ptx, "hierarchical_sum");
  const result = new Float32Array(1);
  const x = tasks.data(values, { label: "x" });
  const total = tasks.data(result, { label: "total" });

  tasks.launch(par(con(32, mem(32 * 4))), { x: x.read(), total: total.readWrite() }, kernel);
  await tasks.finalize();
  return result[0];
}
