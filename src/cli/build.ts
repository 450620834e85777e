import { basename, extname, join } from "node:path";
import { buildProgram } from "../toolchain/compile.ts";
import { showingProgress } from "../toolchain/progress.ts";
import { type CompilerFlags, writeOutput } from "./files.ts";

/** Builds a program from its sources, and prints the progress and the warnings. What has not changed is cached. */
export async function buildSources(sources: readonly string[], { compilerFlags }: CompilerFlags): Promise<Uint8Array> {
  const { program, warnings } = await showingProgress((onProgress) =>
    buildProgram(sources, { flags: compilerFlags, onProgress }),
  );
  process.stderr.write(warnings);
  return program;
}

export async function build(
  sources: readonly string[],
  flags: CompilerFlags & { readonly output?: string },
): Promise<void> {
  const { output = `${basename(sources[0], extname(sources[0]))}.wasm` } = flags;
  await writeOutput(output, await buildSources(sources, flags));
}

export async function copyCompiler(folder: string): Promise<void> {
  const { siteFiles } = await import("../toolchain/builtin/site-files.ts");
  await showingProgress(async (onProgress) => {
    for (const [name, make] of await siteFiles({ onProgress }))
      await writeOutput(join(folder, name), await make({ onProgress }));
  });
}
