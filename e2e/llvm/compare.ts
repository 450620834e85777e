import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createContext } from "warploom";
import { type CudaOptions, compileCuda } from "../../src/toolchain/compile.ts";
import { Random } from "../differential/random.ts";
import { generateSource, THREADS, WORDS_PER_THREAD } from "./generate.ts";

/** For each kernel, the memory that it leaves on the emulator. */
async function resultsOf(path: string, kernels: number, options: CudaOptions): Promise<string[]> {
  const context = await createContext({ device: "emulator" });
  const module = await context.loadModule((await compileCuda(path, options)).ptx);
  const results: string[] = [];
  for (let index = 0; index < kernels; index++) {
    const random = new Random(index);
    const data = context.upload(Uint32Array.from({ length: THREADS * WORDS_PER_THREAD }, () => random.word()));
    context.queue.launch(module.kernels[`k${index}`], { grid: 1, block: THREADS }, [data, data, 3]);
    results.push(String(await data.read()));
  }
  context.dispose();
  return results;
}

/** Builds generated kernels with the built-in compiler and with `references`, and names those that differ. */
export async function disagreements(
  seed: number,
  kernels: number,
  references: readonly CudaOptions[],
): Promise<string[]> {
  const path = resolve(`.cache/generated/seed-${seed}.cu`);
  mkdirSync(resolve(path, ".."), { recursive: true });
  writeFileSync(path, generateSource(seed, kernels));
  const own = await resultsOf(path, kernels, { compiler: "builtin" });
  const found: string[] = [];
  for (const reference of references) {
    const name = [reference.compiler, ...(reference.flags ?? [])].join(" ");
    for (const [index, result] of (await resultsOf(path, kernels, reference)).entries()) {
      if (result !== own[index]) found.push(`k${index} of ${path} differs from ${name}`);
    }
  }
  return found;
}
