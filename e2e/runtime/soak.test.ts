import { expect, test } from "vitest";
import { openBench } from "./devices.ts";
import { isFlat, soak } from "./soak.ts";

test("heap and GPU objects stay flat over 30,000 launches and 3,000 allocations", async () => {
  const bench = await openBench({ device: "webgpu", specialize: false });
  expect(await soak(bench, 30_000)).toSatisfy(isFlat);
  expect(bench.context.memoryUsage.allocations).toBe(2);
  bench.context.dispose();
});
