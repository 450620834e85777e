import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Plugin } from "vite";
import { CompileError } from "../ptx/diagnostics.ts";
import { parsePtx } from "../ptx/parse.ts";
import { textOf } from "../ptx/text.ts";
import { type CudaOptions, compileCuda } from "../toolchain/compile.ts";
import { CudaCompileError } from "../toolchain/compilers.ts";
import { declarationsFor } from "./declarations.ts";

export interface WarploomPluginOptions extends CudaOptions {
  /** Writes `FILE.d.ts` beside each imported file. On by default where Vite's root has a `tsconfig.json`. */
  readonly declarations?: boolean;
}

const KERNEL_FILE = /^[^?]*\.(ptx|cu)$/;

interface OverlayError {
  readonly message: string;
  readonly loc?: { file: string; line: number; column: number };
  readonly frame?: string;
}

/** Gives Vite the place of the first problem, and the line there. */
async function forOverlay(error: CompileError | CudaCompileError, id: string): Promise<OverlayError> {
  const { message } = error;
  const place =
    error instanceof CudaCompileError
      ? error.diagnostics.find(({ severity }) => severity === "error")
      : id.endsWith(".ptx") && { ...error.diagnostics[0].span, file: id };
  if (!place) return { message };
  const { file, line, column } = place;
  const text = textOf(await readFile(file).catch(() => "")).split(/\r\n?|\n/)[line - 1] ?? "";
  const frame = `${line} | ${text}\n${" ".repeat(String(line).length)} | ${text.slice(0, column - 1).replace(/\S/g, " ")}^`;
  return { message, loc: { file, line, column }, frame };
}

async function writeIfChanged(path: string, text: string): Promise<void> {
  if ((await readFile(path, "utf8").catch(() => "")) !== text) await writeFile(path, text);
}

/** Lets modules import `.ptx` and `.cu` files. The default export goes to `context.loadModule`. */
export function warploom(options: WarploomPluginOptions = {}): Plugin {
  let declarations = false;
  let building = false;
  return {
    name: "warploom",
    enforce: "pre",
    configResolved({ root, command }) {
      declarations = options.declarations ?? existsSync(join(root, "tsconfig.json"));
      building = command === "build";
    },
    // The bundler would refuse a file that is not UTF-8. The dev server loads it itself, and so applies `fs.allow`.
    load: (id) => (building && KERNEL_FILE.test(id) ? "" : undefined),
    async transform(_, id) {
      if (!KERNEL_FILE.test(id)) return undefined;
      try {
        const bytes = await readFile(id);
        const cuda = id.endsWith(".cu") ? await compileCuda(id, options) : undefined;
        for (const dependency of cuda?.dependencies ?? []) this.addWatchFile(dependency);
        if (cuda?.warnings) this.warn(cuda.warnings);
        const file = basename(id) + (cuda ? ".ptx" : "");
        const module = parsePtx(cuda?.ptx ?? bytes, file);
        if (declarations && !id.includes("/node_modules/")) {
          await writeIfChanged(`${id}.d.ts`, declarationsFor(module, cuda && textOf(bytes)));
        }
        const code = `export default ${JSON.stringify({ ptx: module.text, file })};`;
        return { code, map: { mappings: "" }, moduleType: "js" };
      } catch (error) {
        if (!(error instanceof CompileError || error instanceof CudaCompileError)) throw error;
        const problem = await forOverlay(error, id);
        // Mending a header must retry the file that includes it.
        if (problem.loc && existsSync(problem.loc.file)) this.addWatchFile(problem.loc.file);
        throw Object.assign(new Error(problem.message), problem, { id, stack: "" });
      }
    },
  };
}
