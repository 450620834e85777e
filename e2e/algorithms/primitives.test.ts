import { afterAll, beforeAll, describe, test } from "vitest";
import { type Context, createContext } from "warploom";
import { devices } from "../runtime/devices.ts";
import { checkProperty, properties } from "./primitive-properties.ts";

// A software adapter takes seconds to compile each kernel, so it gets one instance of each. `npm run test:primitives`
// gives it all of them.
describe.each(["emulator", "webgpu at baseline"] as const)("on %s", (device) => {
  let context: Context;
  beforeAll(async () => {
    context = await createContext(devices[device]);
  });
  afterAll(() => context.dispose());

  const chosen = properties.filter(({ isCommon }) => isCommon || device === "emulator");
  test.each(chosen)("$name agrees with JavaScript", (property) =>
    checkProperty(context, property, { lengths: property.isCommon ? [0, 1, 4001] : [0, 301], runs: 1 }),
  );
});
