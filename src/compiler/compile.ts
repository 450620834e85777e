import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { buildShader } from "./build-shader.ts";
import { extras } from "./extras.ts";
import { printGraph } from "./ir/print.ts";
import { verify } from "./ir/verify.ts";
import type { CompileOptions, Shader, Variant } from "./plan.ts";
import type { Target } from "./target.ts";

/** `buildShader` with the extras, the verifier and the printer, all of which the runtime spares a page. */
export function compileKernel(
  module: PtxModule,
  entry: PtxFunction,
  target: Target,
  variant: Variant,
  options: CompileOptions,
): Shader {
  return buildShader(module, entry, target, variant, {
    ...options,
    extras,
    afterPass(name, graph) {
      if (options.verify) verify(graph, name);
      options.onPass?.(name, printGraph(graph));
    },
  });
}
