/** Small modules of LLVM IR, lowered and run on the emulator. */
import { createContext, type TypedArray } from "warploom";
import { lowerToPtx } from "../../src/llvm/index.ts";

/** A kernel `k`, whose body has its argument as `%data` and its thread's index as `%t`. */
export const irKernel = (body: string, before = ""): string => `target triple = "nvptx64-nvidia-cuda"
${before}
define ptx_kernel void @k(ptr %data) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ${body}
  ret void
}`;

/** What the kernel leaves in a copy of `data`. */
export async function runIr<T extends TypedArray>(ir: string, data: T, threads = 1): Promise<T> {
  const context = await createContext({ device: "emulator" });
  const { kernels } = await context.loadModule(lowerToPtx(ir));
  const array = context.upload(data);
  context.queue.launch(kernels.k, { grid: 1, block: threads }, [array]);
  return array.read().finally(() => context.dispose());
}
