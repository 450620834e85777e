import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join, parse, resolve } from "node:path";
import type { Plugin, Rollup } from "vite";
import { ASSETS_FOLDER } from "../cuda/assets.ts";
import { CudaCompileError } from "../cuda/errors.ts";
import { CompileError } from "../ptx/diagnostics.ts";
import { parsePtx } from "../ptx/parse.ts";
import { textOf } from "../ptx/text.ts";
import { buildProgram, type CudaOptions, compileCuda, type Dependencies } from "../toolchain/compile.ts";
import { showingProgress } from "../toolchain/progress.ts";
import { declarationsFor } from "./declarations.ts";
import { compilerFiles, compilerMiddleware } from "./serve-compiler.ts";

export interface WarploomPluginOptions extends CudaOptions {
  /** Writes `FILE.d.ts` beside each imported file. On by default where Vite's root has a `tsconfig.json`. */
  readonly declarations?: boolean;
  /**
   * What a file that is imported with `?program` is built with, besides `flags`. Its own path, and the paths of its
   * other sources, are relative to Vite's root.
   */
  readonly programs?: Readonly<
    Record<string, { readonly sources?: readonly string[]; readonly flags?: readonly string[] }>
  >;
  /** Serves the built-in compiler in `warploom-compiler/`, for pages that use `warploom/cuda`. */
  readonly serveCompiler?: boolean;
}

const KERNEL_FILE = /^[^?]*\.(ptx|cu)$/;
const PROGRAM_FILE = /^([^?]*\.(?:cu|cpp|cc|cxx|c))\?program$/;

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
  const { line, column } = place;
  const file = resolve(place.file);
  const text = textOf(await readFile(file).catch(() => "")).split(/\r\n?|\n/)[line - 1] ?? "";
  const frame = `${line} | ${text}\n${" ".repeat(String(line).length)} | ${text.slice(0, column - 1).replace(/\S/g, " ")}^`;
  return { message, loc: { file, line, column }, frame };
}

async function writeIfChanged(path: string, text: string): Promise<void> {
  if ((await readFile(path, "utf8").catch(() => "")) !== text) await writeFile(path, text);
}

function passOn(plugin: Rollup.PluginContext, { dependencies, warnings }: Dependencies & { warnings: string }): void {
  for (const dependency of dependencies) plugin.addWatchFile(dependency);
  if (warnings) plugin.warn(warnings);
}

/**
 * Lets modules import `.ptx` and `.cu` files, whose default export goes to `context.loadModule`. With `?program`, the
 * default export is the URL of a built program.
 */
export function warploom(options: WarploomPluginOptions = {}): Plugin {
  let declarations = false;
  let building = false;
  let root = "";

  async function kernelModule(plugin: Rollup.PluginContext, id: string): Promise<string> {
    const bytes = await readFile(id);
    const cuda = id.endsWith(".cu")
      ? await showingProgress((onProgress) => compileCuda(id, { ...options, onProgress }))
      : undefined;
    if (cuda) passOn(plugin, cuda);
    const file = basename(id) + (cuda ? ".ptx" : "");
    const module = parsePtx(cuda?.ptx ?? bytes, file);
    if (declarations && !id.includes("/node_modules/")) {
      await writeIfChanged(`${id}.d.ts`, declarationsFor(module, cuda && textOf(bytes)));
    }
    return JSON.stringify({ ptx: module.text, file });
  }

  async function programUrl(plugin: Rollup.PluginContext, path: string): Promise<string> {
    const [, own] =
      Object.entries(options.programs ?? {}).find(([main]) => resolve(root, main) === resolve(path)) ?? [];
    const sources = [path, ...(own?.sources ?? []).map((source) => resolve(root, source))];
    // Mending any of them must retry a build that failed to link.
    for (const source of sources) plugin.addWatchFile(source);
    const flags = [...(options.flags ?? []), ...(own?.flags ?? [])];
    const built = await showingProgress((onProgress) =>
      buildProgram(sources, { arch: options.arch, flags, onProgress }),
    );
    passOn(plugin, built);
    if (!building) return `"data:application/wasm;base64,${Buffer.from(built.program).toString("base64")}"`;
    const name = `${parse(path).name}.wasm`;
    return `import.meta.ROLLUP_FILE_URL_${plugin.emitFile({ type: "asset", name, source: built.program })}`;
  }

  return {
    name: "warploom",
    enforce: "pre",
    configResolved(config) {
      root = config.root;
      declarations = options.declarations ?? existsSync(join(root, "tsconfig.json"));
      building = config.command === "build";
    },
    configureServer({ middlewares, config }) {
      if (options.serveCompiler) middlewares.use(config.base + ASSETS_FOLDER, compilerMiddleware());
    },
    async generateBundle() {
      if (!options.serveCompiler) return;
      for (const [fileName, source] of await compilerFiles()) this.emitFile({ type: "asset", fileName, source });
    },
    // The bundler would refuse a file that is not UTF-8. The dev server loads it itself, and so applies `fs.allow`.
    load: (id) => (building && (KERNEL_FILE.test(id) || PROGRAM_FILE.test(id)) ? "" : undefined),
    async transform(_, id) {
      const program = PROGRAM_FILE.exec(id)?.[1];
      if (!program && !KERNEL_FILE.test(id)) return undefined;
      try {
        const value = await (program ? programUrl(this, program) : kernelModule(this, id));
        return { code: `export default ${value};`, map: { mappings: "" }, moduleType: "js" };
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
