/** Shorthands for the emulator's tests. */
import { type ContextOptions, createContext, type Extent } from "../index.ts";

export const HEADER = ".version 8.7\n.target sm_90\n.address_size 64\n";

/** A kernel `k(out)` whose body finds its thread's index in `%t` and the address of its own word of `out` in `%mine`. */
export const kernelOf = (body: string, before = ""): string => `${HEADER}${before}
.visible .entry k(.param .u64 out) {
  .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %t, %r<8>; .reg .f32 %f<4>; .reg .b64 %out, %mine, %d<4>;
  mov.u32 %t, %tid.x;
  ld.param.u64 %out, [out];
  mad.wide.u32 %mine, %t, 4, %out;
${body}
}`;

export interface Shape {
  readonly grid?: Extent;
  readonly block?: Extent;
  readonly words?: number;
}

/** Runs `k` on the emulator, and returns `out`. */
export async function runKernel(
  ptx: string,
  { grid = 1, block = 32, words = 32 }: Shape = {},
  options: ContextOptions = {},
): Promise<number[]> {
  using context = await createContext({ ...options, device: "emulator" });
  const { kernels } = await context.loadModule({ ptx, file: "test.ptx" });
  const out = context.allocate(Int32Array, words, { label: "out" });
  context.queue.launch(kernels.k, { grid, block }, [out]);
  return [...(await out.read())];
}

export const lanes = <T>(compute: (lane: number) => T, length = 32): T[] =>
  Array.from({ length }, (_, lane) => compute(lane));
