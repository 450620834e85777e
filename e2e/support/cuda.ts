import { findCompiler } from "../../src/toolchain/compilers.ts";

/** Whether tests that compile CUDA can run. A developer's machine may have no compiler; CI must have clang. */
export async function canCompile(compiler?: "nvcc" | "clang"): Promise<boolean> {
  const found = Boolean(await findCompiler(compiler));
  if (!found && process.env.WARPLOOM_REQUIRE_CLANG && compiler !== "nvcc") throw new Error("clang was not found");
  return found;
}
