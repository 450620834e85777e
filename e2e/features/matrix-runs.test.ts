import { expect, test } from "vitest";
import { createContext } from "warploom";
import { matrixRuns, sumsOf } from "./matrix-runs.ts";

test.each(Object.entries(matrixRuns))("%s gives the emulator's sums", async (_, run) => {
  using emulator = await createContext({ device: "emulator" });
  using webgpu = await createContext({ device: "webgpu" });
  expect(await sumsOf(webgpu, run)).toEqual(await sumsOf(emulator, run));
});
