import { type Context, createContext } from "warploom";
import type { Handler } from "../../e2e/support/handler.ts";
import { compareResults, type PreparedLaunchFile, parseLaunchFile, prepareLaunchFile } from "../../src/launch/index.ts";
import { runPrepared } from "../../src/launch/run.ts";
import { medianDeviceMs, warmUp } from "../../src/launch/timing.ts";

/** The steps are apart so that nothing else uses the GPU while a case is timed. The first PTX is the reference. */
export type Step =
  | { readonly step: "prepare"; readonly folder: string; readonly modules: readonly string[] }
  | { readonly step: "time" };

export interface StepResult {
  readonly device?: string;
  /** For each module. */
  readonly differences?: readonly (string | undefined)[];
  readonly ms?: readonly number[];
}

/** The modules take turns, so that a change of clock speed touches all alike. */
const ROUNDS = 3;

let context: Context;
const entrants: { prepared: PreparedLaunchFile; samples: number }[] = [];

export const takeStep: Handler<Step, StepResult> = async (request, readHostFile) => {
  if (request.step === "time") {
    const times = entrants.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { prepared, samples }] of entrants.entries()) {
        times[index].push(await medianDeviceMs(context, prepared, Math.ceil(samples / ROUNDS)));
      }
    }
    return { ms: times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]) };
  }
  const readFile = (name: string): Promise<Uint8Array> => readHostFile(`${request.folder}/${name}`);
  const file = parseLaunchFile(await readFile("case.json"), "case.json");
  context = await createContext({ device: "webgpu", profiling: true });
  const differences: (string | undefined)[] = [];
  let reference: Parameters<typeof compareResults>[2] | undefined;
  for (const ptx of request.modules) {
    const prepared = await prepareLaunchFile(context, file, { module: await context.loadModule(ptx), readFile });
    const results = { buffers: (await runPrepared(context, file, prepared)).buffers, stdout: "" };
    differences.push(reference && compareResults(file, results, reference)[0]);
    reference ??= results;
    entrants.push({ prepared, samples: await warmUp(context, prepared) });
  }
  return { device: context.device.name, differences };
};
