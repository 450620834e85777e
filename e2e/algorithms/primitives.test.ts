import { afterAll, describe, test } from "vitest";
import { createContext } from "warploom";
import { devices } from "../runtime/devices.ts";
import { checkProperty, properties } from "./primitive-properties.ts";

// Compiling a kernel takes a software adapter seconds, so these are one instance of each algorithm.
// `npm run test:primitives` has the others.
describe.each(["emulator", "webgpu at baseline"] as const)("on %s", async (device) => {
  const context = await createContext(devices[device]);
  afterAll(() => context.dispose());

  test.each(properties.filter(({ isCommon }) => isCommon))("$name agrees with JavaScript", (property) =>
    checkProperty(context, property, { lengths: [0, 1, 77, 4001], runs: 1 }),
  );
});
