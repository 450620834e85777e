/** Runs a batch on the emulator and on WebGPU with fast and with general forms. */
import { type Context, type ContextOptions, createContext } from "warploom";
import { compareResults, parseLaunchFile, type Results, runLaunchFile } from "warploom/launch";
import { compileKernel } from "../../src/compiler/compile.ts";
import { guessVariant } from "../../src/compiler/guess-variant.ts";
import { desktopTarget } from "../../src/compiler/target.ts";
import { parsePtx } from "../../src/ptx/parse.ts";
import { HOT_LAUNCHES } from "../../src/webgpu/specialization.ts";
import { printBatch } from "./frame.ts";
import { launchFileOf } from "./generate.ts";
import type { Batch } from "./program.ts";

export type Way = "emulator" | "fast" | "general" | "specialised" | "verifier";

export interface Disagreement {
  readonly way: Way;
  readonly detail: string;
}

export interface Comparison {
  /** What to try besides the emulator. */
  readonly ways: readonly Way[];
  readonly baseline?: boolean;
  /** Has the emulator's checkers confirm that the programs are well defined. */
  readonly sanitize?: boolean;
}

export class Comparer {
  readonly #contexts = new Map<string, Promise<Context>>();

  /** The first way that fails, or differs from the emulator. Special floats as arguments are also tried compiled in. */
  async compare(batch: Batch, { ways, baseline, sanitize }: Comparison): Promise<Disagreement | undefined> {
    const ptx = printBatch(batch);
    const file = parseLaunchFile(launchFileOf(batch), "case.json");
    const run = async (options: ContextOptions, earlierLaunches = 0): Promise<Results> => {
      const context = await this.#open(options);
      const module = await context.loadModule({ ptx, file: "module.ptx" });
      try {
        for (let launch = 0; launch < earlierLaunches; launch++) await runLaunchFile(context, file, { module });
        await context.whenOptimized();
        return { ...(await runLaunchFile(context, file, { module })), stdout: "" };
      } finally {
        module.dispose();
      }
    };
    let way: Way = "emulator";
    try {
      const expected = await run({ device: "emulator", emulator: { workers: 1, checkers: sanitize } });
      const alsoHot = batch.features.specialFloats && ways.includes("fast");
      for (way of new Set<Way>(alsoHot ? [...ways, "specialised"] : ways)) {
        if (way === "verifier") {
          verify(ptx, batch);
          continue;
        }
        const options = { device: "webgpu", baseline, generalForms: way === "general" } as const;
        const [detail] = compareResults(file, await run(options, way === "specialised" ? HOT_LAUNCHES : 0), expected);
        if (detail) return { way, detail };
      }
      return undefined;
    } catch (error) {
      return { way, detail: String(error) };
    }
  }

  async close(): Promise<void> {
    for (const context of this.#contexts.values()) (await context).dispose();
  }

  #open(options: ContextOptions): Promise<Context> {
    const key = JSON.stringify(options);
    const context = this.#contexts.get(key) ?? createContext(options);
    this.#contexts.set(key, context);
    return context;
  }
}

/** Checks the IR after every pass, for a device with subgroups whatever this machine has. */
function verify(ptx: string, { block }: Batch): void {
  const module = parsePtx(ptx, "module.ptx");
  for (const entry of module.functions.values()) {
    if (entry.isKernel)
      compileKernel(module, entry, desktopTarget, guessVariant(module, entry, block, 0), { verify: true });
  }
}
