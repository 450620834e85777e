/** What `warploom/cuda` is in Node. */
import { carryOut } from "../../cuda/driver.ts";
import { compilerOf } from "../../cuda/jobs.ts";
import type { CudaCompiler, CudaCompilerOptions } from "../../cuda/types.ts";
import { givenFiles } from "../../cuda/user-files.ts";
import { Session } from "./session.ts";

export { CudaCompileError } from "../../cuda/errors.ts";

export async function createCudaCompiler(options: CudaCompilerOptions = {}): Promise<CudaCompiler> {
  const session = new Session();
  await session.load(options);
  options.signal?.throwIfAborted();
  return compilerOf(
    async (job, task) => carryOut(await session.platform(task, givenFiles(job.files)), job),
    () => session.dispose(),
  );
}
