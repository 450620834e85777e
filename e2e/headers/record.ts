/** Records what nvcc and NVIDIA's headers give for each probe:  node scripts/run.mjs e2e/headers/record.ts [PROBE…] */
import { writeFile } from "node:fs/promises";
import { compileCuda } from "../../src/toolchain/compile.ts";
import { expectedOf, linesOf, probes, runOnEmulator, sourceOf } from "./probe.ts";

for (const probe of process.argv.length > 2 ? process.argv.slice(2) : probes) {
  const { ptx } = await compileCuda(sourceOf(probe), { compiler: "nvcc", flags: ["-std=c++17"] });
  await writeFile(expectedOf(probe), `${linesOf(await runOnEmulator(probe, ptx)).join("\n")}\n`);
}
