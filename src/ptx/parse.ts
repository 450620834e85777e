import type { PtxModule } from "./ast.ts";
import { CompileError } from "./diagnostics.ts";
import { limits } from "./limits.ts";
import { mergeModules } from "./link.ts";
import { emptyUsage, Storage } from "./syntax/declarations.ts";
import { Lexer } from "./syntax/lexer.ts";
import { ModuleParser, skipBanner } from "./syntax/module.ts";
import { recognise } from "./syntax/recognise.ts";

/** The newest architecture whose instructions all run. */
const BEST_TARGET = 89;

export function textOf(source: string | Uint8Array): string {
  const encoding = source[0] === 0xff ? "utf-16le" : source[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = typeof source === "string" ? source : new TextDecoder(encoding).decode(source);
  let end = text.length;
  // NVRTC counts the terminator in the size that it reports.
  while (text[end - 1] === "\0") end--;
  return text.slice(0, end);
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
    .filter(({ functions, variables, target }) => {
      const kernels = [...functions.values()].filter(({ isKernel, body }) => isKernel && body);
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
  // The cut spares decoding a huge file only to refuse it.
  const text = textOf(typeof source === "string" ? source : source.subarray(0, 3 * limits.moduleSize + 4));
  const lexer: Lexer = new Lexer(text, file);
  const isDump = skipBanner(lexer);
  if (isDump && lexer.isKind("end")) {
    lexer.stop("not-ptx", "this output of cuobjdump holds no PTX", lexer.span(), [
      "embed PTX by compiling with -gencode arch=compute_80,code=compute_80",
    ]);
  }
  if (!lexer.is(".version")) {
    const stranger = recognise(text);
    const message = stranger ? `this is ${stranger.what}, not PTX` : "PTX must begin with .version and .target";
    const remedy =
      stranger?.remedy ?? "a module starts with lines such as .version 8.0, .target sm_80, .address_size 64";
    lexer.stop("not-ptx", message, lexer.span(), [remedy]);
  }
  const modules: PtxModule[] = [];
  const mnemonics = new Map();
  const usage = emptyUsage();
  while (!lexer.isKind("end")) modules.push(new ModuleParser(lexer, new Storage(usage), mnemonics).parse());
  if (lexer.errors.length > 0) throw new CompileError(lexer.errors);
  return mergeModules(withoutOtherBuilds(modules), isDump ? "keep-first" : "reject");
}
