import { type Context, createContext } from "warploom";
import type { Handler } from "../../e2e/support/handler.ts";
import {
  compareResults,
  type LaunchFile,
  type PreparedLaunchFile,
  parseLaunchFile,
  prepareLaunchFile,
} from "../../src/launch/index.ts";
import { runPrepared } from "../../src/launch/run.ts";
import { medianDeviceMs, warmUp } from "../../src/launch/timing.ts";
import { agreeUntyped } from "./untyped.ts";

/** The steps of one case, in their order. They are apart so that nothing else uses the GPU while one is timed. */
export type Step =
  | { readonly step: "prepare"; readonly folder: string; readonly launchFile: string; readonly baseline?: boolean }
  | { readonly step: "compare"; readonly nativeFolder: string; readonly captured?: boolean }
  | { readonly step: "time" };

export interface StepResult {
  readonly device?: string;
  readonly differences?: readonly string[];
  readonly ms?: number;
  /** From PTX text to the end of the first run, without the time to fill the buffers. */
  readonly firstResultMs?: number;
}

interface Loaded {
  readonly context: Context;
  readonly file: LaunchFile;
  readonly prepared: PreparedLaunchFile;
  readonly buffers: ReadonlyMap<string, Uint8Array>;
  readonly samples: number;
}

let loaded: Loaded;

export const takeStep: Handler<Step, StepResult> = async (request, readHostFile) => {
  if (request.step === "prepare") {
    const readFile = (name: string): Promise<Uint8Array> => readHostFile(`${request.folder}/${name}`);
    const file = parseLaunchFile(await readFile(request.launchFile), request.launchFile);
    const context = await createContext({ device: "webgpu", baseline: request.baseline, profiling: true });
    const ptx = await readFile(file.ptx ?? "");
    const loadedAt = performance.now();
    const module = await context.loadModule(ptx);
    const loadMs = performance.now() - loadedAt;
    // What is checked is what is timed: the pipelines that the runtime settles on, run again on fresh memory.
    const warming = await prepareLaunchFile(context, file, { module, readFile });
    await context.queue.finish();
    const launchedAt = performance.now();
    warming.enqueue();
    await context.queue.finish();
    const firstResultMs = loadMs + performance.now() - launchedAt;
    const samples = await warmUp(context, warming);
    warming.dispose();
    const prepared = await prepareLaunchFile(context, file, { module, readFile });
    loaded = { context, file, prepared, samples, ...(await runPrepared(context, file, prepared)) };
    return { device: context.device.name, firstResultMs };
  }
  if (request.step === "time") return { ms: await medianDeviceMs(loaded.context, loaded.prepared, loaded.samples) };
  const native = new Map<string, Uint8Array>();
  for (const name of loaded.buffers.keys()) native.set(name, await readHostFile(`${request.nativeFolder}/${name}.bin`));
  if (request.captured) {
    const differing = [...native].filter(([name, want]) => !agreeUntyped(loaded.buffers.get(name) as Uint8Array, want));
    return { differences: differing.map(([name]) => `${name} differs`) };
  }
  const [got, want] = [loaded.buffers, native].map((buffers) => ({ buffers, stdout: "" }));
  return { differences: compareResults(loaded.file, got, want) };
};
