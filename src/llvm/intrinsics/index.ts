/** Calls of `llvm.*`, which stand for instructions. */
import { brief } from "../../ptx/diagnostics.ts";
import type { Call } from "../ir.ts";
import type { FunctionLowering, Lowered } from "../lower/function-lowering.ts";
import { USE_NVCC, unsupported } from "../refusal.ts";
import { floatIntrinsics } from "./floats.ts";
import { integerIntrinsics } from "./integers.ts";
import { memoryIntrinsics } from "./memory.ts";
import { lowerNvvm } from "./nvvm.ts";
import type { Intrinsic } from "./table.ts";

const intrinsics = new Map<string, Intrinsic>(
  Object.entries({ ...integerIntrinsics, ...floatIntrinsics, ...memoryIntrinsics }),
);

/** The types that a name ends in, as `llvm.memcpy.p0.p0.i64` does. */
const OVERLOADS = /(?:\.(?:v\d+)?(?:[pif]|bf)\d+)*$/;

export function lowerIntrinsic(t: FunctionLowering, call: Call, name: string): Lowered {
  const lowered = name.startsWith("llvm.nvvm.")
    ? lowerNvvm(t, call, name.slice("llvm.nvvm.".length))
    : intrinsics.get(name.slice("llvm.".length).replace(OVERLOADS, ""))?.(t, call);
  return lowered ?? unsupported(`the built-in compiler does not support ${brief(name)}`, USE_NVCC);
}
