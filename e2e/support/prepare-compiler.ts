import { libraryArchive } from "../../src/toolchain/builtin/libraries.ts";
import { loadLlvm } from "../../src/toolchain/builtin/sources.ts";
import { showingProgress } from "../../src/toolchain/progress.ts";

/** Builds the system's libraries if no run has done so yet, which takes longer than a test may. */
export function prepareCompiler(): Promise<void> {
  return showingProgress(async (onProgress) => {
    for (const name of ["c", "c++"] as const)
      await libraryArchive(name, () => loadLlvm({ onProgress }), { onProgress });
  });
}
