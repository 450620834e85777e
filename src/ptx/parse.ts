import type { PtxModule } from "./ast.ts";
import { ModuleParser } from "./syntax/module.ts";

/** Reads and checks a module. Throws a `CompileError` with every error found. */
export function parsePtx(source: string | Uint8Array, file = "module.ptx"): PtxModule {
  return new ModuleParser(typeof source === "string" ? source : new TextDecoder().decode(source), file).parse();
}
