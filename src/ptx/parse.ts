import type { PtxModule } from "./ast.ts";
import { CompileError } from "./diagnostics.ts";
import { kernelsIn } from "./kernels.ts";
import { limits } from "./limits.ts";
import { mergeModules } from "./link.ts";
import { emptyUsage, Storage } from "./syntax/declarations.ts";
import { Lexer } from "./syntax/lexer.ts";
import { atBanner, ModuleParser, skipBanner } from "./syntax/module.ts";
import { refuseStranger } from "./syntax/recognise.ts";
import { survey } from "./syntax/survey.ts";
import { checkIsFile, textOf } from "./text.ts";

/** The newest architecture whose instructions all run. */
const BEST_TARGET = 89;

/** Spares reading all of a huge file only to refuse it. What is left is still over the limit. */
function withoutExcess(source: string | Uint8Array): string | Uint8Array {
  const { most } = limits.characters;
  return typeof source === "string" ? source.slice(0, 2 * most) : source.subarray(0, 3 * most + 4);
}

/** The newest target up to the best comes first, then the oldest beyond it. */
function distanceFromBest({ target }: PtxModule): number {
  const number = Number(/\d+/.exec(target)?.[0] ?? 0);
  return number > BEST_TARGET ? number : BEST_TARGET - number;
}

/** Of the builds of one source file for several architectures, keeps the best. */
function withoutOtherBuilds(modules: PtxModule[]): PtxModule[] {
  const targetOfName = new Map<string, string>();
  return modules
    .sort((a, b) => distanceFromBest(a) - distanceFromBest(b))
    .filter((module) => {
      const { functions, variables, target } = module;
      const kernels = kernelsIn(module);
      const names = (kernels.length ? kernels : [...functions.values(), ...variables]).map(({ name }) => name);
      for (const name of names) targetOfName.set(name, targetOfName.get(name) ?? target);
      return targetOfName.size === 0 || names.some((name) => targetOfName.get(name) === target);
    });
}

/**
 * Reads and checks PTX: one module, or several in a row as `cuobjdump -ptx` prints them, which become one.
 * Throws a `CompileError` with every error found.
 */
export function parsePtx(source: string | Uint8Array, file = "module.ptx"): PtxModule {
  checkIsFile(source, file);
  const lexer: Lexer = new Lexer(textOf(withoutExcess(source)), file);
  if (!lexer.is(".version") && !atBanner(lexer)) refuseStranger(lexer);
  survey(lexer);
  const isDump = skipBanner(lexer);
  if (lexer.isKind("end")) {
    lexer.stop("not-ptx", "this output of cuobjdump holds no PTX", lexer.span(), [
      "embed PTX by compiling with -gencode arch=compute_80,code=compute_80",
    ]);
  }
  const modules: PtxModule[] = [];
  const mnemonics = new Map();
  const usage = emptyUsage();
  while (!lexer.isKind("end")) modules.push(new ModuleParser(lexer, new Storage(usage), mnemonics).parse());
  if (lexer.errors.length > 0) throw new CompileError(lexer.errors);
  return mergeModules(withoutOtherBuilds(modules), isDump ? "keep-first" : "reject");
}
