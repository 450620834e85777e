import { type Context, type ContextOptions, createContext, type Module } from "warploom";
import ptx from "./kernels.ptx?raw";

export const devices = {
  webgpu: { device: "webgpu" },
  "webgpu at baseline": { device: "webgpu", baseline: true },
  emulator: { device: "emulator", emulator: { workers: 1 } },
} as const satisfies Record<string, ContextOptions>;

export interface Bench {
  readonly context: Context;
  readonly module: Module;
  /** All that kernels have printed. */
  readonly printed: string[];
}

export async function openBench(options: ContextOptions): Promise<Bench> {
  const printed: string[] = [];
  const context = await createContext({ onPrint: (text) => printed.push(text), ...options });
  return { context, module: await context.loadModule({ ptx, file: "kernels.ptx" }), printed };
}

export const one = { grid: 1, block: 1 };

/** A promise that the test resolves. */
export function gate(): Promise<void> & { open(): void } {
  let open = (): void => {};
  const promise = new Promise<void>((resolve) => {
    open = resolve;
  });
  return Object.assign(promise, { open });
}
