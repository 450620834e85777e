// Calls that type-check against the declarations written without `layouts`, and must go on doing so.
import type { Context, DeviceArray, KernelArgument } from "warploom";
import source from "./sim.cu";

declare const context: Context;
declare const anyArray: DeviceArray;
declare const anyName: string;
const module = await context.loadModule(source);

context.queue.launch(module.kernels.step, { grid: 1, block: 1 }, [{ struct: [{ f32: 1 }] }, anyArray, anyArray, 2]);
module.symbol(anyName) satisfies DeviceArray<Uint8Array>;
module.symbol<Float32Array>(anyName, Float32Array) satisfies DeviceArray<Float32Array>;

// @ts-expect-error: a misspelt scalar is not taken for a struct
({ f23: 1 }) satisfies KernelArgument;
// @ts-expect-error: nor is a list
[1, 2] satisfies KernelArgument;
