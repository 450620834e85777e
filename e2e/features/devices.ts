import { onTestFinished } from "vitest";
import {
  type Context,
  type ContextOptions,
  createContext,
  type Fault,
  type KernelArgument,
  KernelFault,
} from "warploom";
import ptx from "./nvcc.ptx?raw";

export const devices: [name: string, options: ContextOptions][] = [
  ["WebGPU", { device: "webgpu" }],
  ["WebGPU's baseline", { device: "webgpu", baseline: true }],
  ["the emulator", { device: "emulator" }],
];

export interface Bench {
  readonly context: Context;
  printed(): string;
  text(content: string): KernelArgument;
  /** Launches a kernel of kernel.cu, and gives its fault if it has one. */
  run(
    kernel: string,
    args: KernelArgument[],
    block?: number | [number, number],
    grid?: number,
  ): Promise<Fault | undefined>;
}

/** A context that lasts for the current test. */
export async function openBench(options: ContextOptions): Promise<Bench> {
  let printed = "";
  const context = await createContext({ ...options, onPrint: (text) => (printed += text) });
  onTestFinished(() => context.dispose());
  const module = await context.loadModule({ ptx, file: "nvcc.ptx" });
  return {
    context,
    printed: () => printed,
    text: (content) => context.upload(new TextEncoder().encode(`${content}\0`)),
    async run(kernel, args, block = 1, grid = 1) {
      try {
        await context.queue.launch(module.kernel(kernel), { grid, block }, args);
        return undefined;
      } catch (error) {
        if (error instanceof KernelFault) return error.fault;
        throw error;
      }
    },
  };
}
