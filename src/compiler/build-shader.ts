import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { Kernel, type KernelOptions, type Overflows } from "./kernel.ts";
import { translate } from "./lower/translate.ts";
import { passes } from "./pipeline.ts";
import type { Shader, Variant } from "./plan.ts";
import { guardBarriers } from "./structure/guard-barriers.ts";
import { keepBranches } from "./structure/keep-branches.ts";
import { structure } from "./structure/structure.ts";
import { type Statement, when } from "./structure/tree.ts";
import type { Target } from "./target.ts";
import { type WrittenShader, writeShader } from "./wgsl/shader.ts";

/** Translates one variant of a kernel. Throws a `CompileError` that lists all that cannot be translated. */
export function buildShader(
  module: PtxModule,
  entry: PtxFunction,
  target: Target,
  variant: Variant,
  options: KernelOptions,
): Shader {
  let overflows: Overflows = { bindings: false, workgroupMemory: false };
  for (;;) {
    const kernel = new Kernel(module, entry, target, variant, options, overflows);
    const { shader, workgroupBytes } = runPasses(kernel);
    const storageBuffers = shader.bindings.filter(({ uniform }) => !uniform).length;
    const bindings = storageBuffers > target.maxStorageBuffers;
    const workgroupMemory = workgroupBytes > target.maxWorkgroupBytes;
    if (bindings && kernel.table.used) {
      const room = target.maxStorageBuffers - storageBuffers + variant.reachableBuffers;
      const message = `${entry.name} can reach arrays in ${variant.reachableBuffers} GPU buffers, but maxStorageBuffersPerShaderStage leaves room for ${room}`;
      throw kernel.error(
        "too-many-buffers",
        undefined,
        message,
        "put the large arrays in one allocation and pass views of it",
      );
    }
    if (!bindings && (!workgroupMemory || overflows.workgroupMemory)) return shader;
    overflows = {
      bindings: overflows.bindings || bindings,
      workgroupMemory: overflows.workgroupMemory || workgroupMemory,
    };
  }
}

function runPasses(kernel: Kernel): WrittenShader {
  const { graph, options } = kernel;
  translate(kernel);
  for (const [name, run] of passes) {
    run(kernel);
    options.afterPass?.(name, graph);
  }
  if (kernel.threadsPerInvocation > 1) {
    const reason = `a workgroup has at most ${kernel.target.maxInvocations} invocations, so each runs ${kernel.threadsPerInvocation} threads`;
    kernel.note("folded-threads", undefined, reason);
  }
  const body = structure(kernel);
  if (kernel.fastForms) keepBranches(graph, body);
  return writeShader(kernel, guardBarriers(kernel, withoutPadding(kernel, body)));
}

/** The invocations that only fill out the last warp run nothing. */
function withoutPadding({ graph, threads, invocations, threadsPerInvocation }: Kernel, body: Statement[]): Statement[] {
  if (invocations * threadsPerInvocation === threads) return body;
  return [
    when(graph.create("ult", "bool", [graph.threadIndex(threads), graph.constant("u32", threads)], undefined), body),
  ];
}
