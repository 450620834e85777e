/** What `warploom/cuda` is in Node. */
import { buildProgram, compileToPtx } from "../../cuda/driver.ts";
import { readFlags } from "../../cuda/flags.ts";
import type { CudaCompiler, CudaCompilerOptions } from "../../cuda/types.ts";
import { givenFiles, singleSource, sourcesOf } from "../../cuda/user-files.ts";
import { Session } from "./session.ts";

export { CudaCompileError } from "../../cuda/errors.ts";

export async function createCudaCompiler(options: CudaCompilerOptions = {}): Promise<CudaCompiler> {
  const session = new Session();
  await session.load(options);
  options.signal?.throwIfAborted();
  const dispose = () => session.dispose();
  return {
    async compile(source, options = {}) {
      const { file, files } = singleSource(source, options);
      return compileToPtx(
        await session.platform(options, givenFiles(files)),
        file,
        readFlags(options.flags, options.debug),
      );
    },
    async build(files, options = {}) {
      return buildProgram(
        await session.platform(options, givenFiles(files)),
        sourcesOf(files, options),
        readFlags(options.flags, options.debug),
      );
    },
    dispose,
    [Symbol.dispose]: dispose,
  };
}
