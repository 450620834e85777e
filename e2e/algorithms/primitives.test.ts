import { test } from "vitest";
import { createContext } from "warploom";
import { devices } from "../runtime/devices.ts";
import { checkProperty, properties } from "./primitive-properties.ts";

// Compiling a kernel takes a software adapter seconds, so `npm run test:primitives` has the other instances.
const common = properties.filter(({ isCommon }) => isCommon);

test.each(common)("$name agrees with JavaScript on the emulator", async (property) => {
  using context = await createContext(devices.emulator);
  await checkProperty(context, property, { lengths: [0, 1, 77, 4001, 21001], runs: 1 });
});

test("sort agrees with JavaScript on WebGPU's default limits", async () => {
  using context = await createContext(devices["webgpu at baseline"]);
  const [property] = common.filter(({ name }) => name.startsWith("sort"));
  await checkProperty(context, property, { lengths: [0, 1, 77, 4001], runs: 1 });
});
