import { prepareLaunchFile } from "../launch/run.ts";
import { medianDeviceMs, warmUp } from "../launch/timing.ts";
import { type DeviceFlags, withContext } from "./device.ts";
import { type CompilerFlags, readCase } from "./files.ts";

export interface BenchFlags extends DeviceFlags, CompilerFlags {
  readonly json?: boolean;
}

export async function bench(paths: readonly string[], flags: BenchFlags): Promise<void> {
  for (const path of paths) {
    const { name, file, source, readFile } = await readCase(path, flags);
    await withContext(flags, { profiling: true, onPrint: () => {} }, async (context) => {
      const prepared = await prepareLaunchFile(context, file, { module: await context.loadModule(source), readFile });
      const ms = Number((await medianDeviceMs(context, prepared, await warmUp(context, prepared))).toPrecision(5));
      const row = `${name.padEnd(28)} ${ms.toFixed(4).padStart(12)} ms  ${context.device.name}`;
      console.log(flags.json ? JSON.stringify({ case: name, ms }) : row);
    });
  }
}
