import type { CompileOptions, Shader, Variant } from "../../compiler/plan.ts";
import type { Target } from "../../compiler/target.ts";
import type { PtxModule } from "../../ptx/ast.ts";

export interface TranslationRequest {
  /** Absent when the worker has been sent the module with this `moduleId` before. */
  readonly module?: PtxModule;
  readonly moduleId: number;
  readonly kernel: string;
  readonly target: Target;
  readonly variant: Variant;
  readonly options: CompileOptions;
}

/** One for each request, in their order. */
export type TranslationReply = { readonly shader: Shader } | { readonly error: string };
