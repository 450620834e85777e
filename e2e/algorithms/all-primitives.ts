// Checks every instance of every primitive against JavaScript, on one device.
import { parseArgs } from "node:util";
import { createContext } from "warploom/node";
import { checkProperty, properties } from "./primitive-properties.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: "string", default: "webgpu" },
    baseline: { type: "boolean", default: false },
    common: { type: "boolean", default: false },
    lengths: { type: "string", default: "0,1,2,255,3329,7682,24001" },
    runs: { type: "string", default: "2" },
  },
});
const context = await createContext({ device: values.device as "webgpu" | "emulator", baseline: values.baseline });
const trials = { lengths: values.lengths.split(",").map(Number), runs: Number(values.runs) };
for (const property of properties) {
  if (values.common && !property.isCommon) continue;
  if (positionals.length > 0 && !positionals.some((word) => property.name.includes(word))) continue;
  try {
    await checkProperty(context, property, trials);
    console.log(`ok    ${property.name}`);
  } catch (error) {
    console.log(`FAIL  ${property.name}\n${error}`);
    process.exitCode = 1;
  }
}
context.dispose();
