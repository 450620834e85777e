/** Turns sources into PTX and programs, the same way in a page and in Node. */
import { lowerToPtx } from "../llvm/index.ts";
import { packProgram } from "../program/format.ts";
import { CompileError } from "../ptx/diagnostics.ts";
import { withLayouts } from "../ptx/layouts/from-debug-build.ts";
import { parsePtx } from "../ptx/parse.ts";
import { languageArguments, type Pass, sourceArguments } from "./arguments.ts";
import { undefinedDeviceSymbols } from "./device-link.ts";
import { CudaCompileError, parseDiagnostics } from "./errors.ts";
import { readFlags, type Settings } from "./flags.ts";
import { withEscapedRegisters } from "./inline-ptx.ts";
import type { Job } from "./jobs.ts";
import { cannotLink, link } from "./link.ts";
import type { Platform } from "./platform.ts";
import { preambleOf } from "./preamble.ts";
import type { ToolCommand } from "./run-tool.ts";
import { SYSTEM_ROOT } from "./target.ts";
import type { BuiltProgram, CompiledPtx, CompilerMessages } from "./types.ts";
import { isSource } from "./user-files.ts";

/** Drops clang's count of its messages, the `./` before a header beside the source, and advice that does not hold here. */
function tidy(messages: string): string {
  return messages
    .replace(
      /(?<=kernel launch from .*)requires relocatable device code.*/g,
      "is not supported; launch it from the host",
    )
    .replace(/^\d+ (warning|error).* generated.*\n/gm, "")
    .replace(/^(In file included from )?\.\//gm, "$1");
}

async function runPass(platform: Platform, file: string, pass: Pass, settings: Settings, extra?: ToolCommand) {
  if (!(await platform.read(file))) throw new CudaCompileError(`cannot compile ${file}: there is no such file`);
  const preamble = await preambleOf(platform, file, pass, settings);
  const command = {
    args: [
      ...[...languageArguments(pass, settings), ...preamble.args, ...sourceArguments(pass, settings)],
      ...["-working-directory", platform.workingFolder, "-main-file-name", file, ...(extra?.args ?? [])],
      /^[-@]/.test(file) ? `./${file}` : file,
    ],
    files: new Map([...preamble.files, ...(extra?.files ?? [])]),
  };
  const first = await platform.run(command);
  const escaped = await withEscapedRegisters(platform, first.messages);
  const { ok, output, messages } =
    escaped.size > 0 ? await platform.run({ ...command, files: new Map([...command.files, ...escaped]) }) : first;
  const text = tidy(messages);
  if (!ok) throw new CudaCompileError(`${file} does not compile:\n${text.trim()}`, parseDiagnostics(text));
  return { output, warnings: text };
}

/** Reports what Warploom's own readers refuse as clang's errors are reported. */
function asCompilerStep<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const diagnostics = error.diagnostics.map(({ file, span: { line, column }, message, notes }) => ({
      ...{ file, line, column, severity: "error" as const },
      message: [message, ...notes].join("; "),
    }));
    throw new CudaCompileError(`${file} does not compile:\n${error.message}`, diagnostics);
  }
}

async function compileDevice(platform: Platform, file: string, settings: Settings) {
  const { output, warnings } = await runPass(platform, file, "device", settings);
  const ir = new TextDecoder().decode(output);
  return { file, ptx: asCompilerStep(file, () => lowerToPtx(ir, { file, arch: settings.arch })), warnings };
}

function checkDeviceSymbols(modules: BuiltProgram["modules"]): void {
  const errors = undefinedDeviceSymbols(
    modules.map(({ file, ptx }) => ({ file, module: asCompilerStep(file, () => parsePtx(ptx, `${file}.ptx`)) })),
  );
  if (errors.length > 0) throw cannotLink(errors);
}

/** In place of its device code, a file's host code holds the index of that code among the program's modules. */
function deviceCodeIndex(index: number): ToolCommand {
  const path = `${SYSTEM_ROOT}/module-index`;
  return { args: ["-fcuda-include-gpubinary", path], files: new Map([[path, new TextEncoder().encode(`${index}`)]]) };
}

/** Both passes over a CUDA file mostly warn of the same things, so what adds nothing is left out. */
function gatherWarnings(settings: Settings, texts: readonly string[]): CompilerMessages {
  let warnings = settings.ignored.map((flag) => `warning: the built-in compiler ignores the option ${flag}\n`).join("");
  const seen = new Map<string, CompilerMessages["diagnostics"][number]>();
  for (const text of texts) {
    const [known, found] = [seen.size, parseDiagnostics(text)];
    for (const diagnostic of found) seen.set(JSON.stringify(diagnostic), diagnostic);
    if (found.length === 0 || seen.size > known) warnings += text;
  }
  return { warnings, diagnostics: [...seen.values()] };
}

/** Like `Promise.all`, but the failure is always that of the first in order, and nothing is left running. */
async function allInOrder<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

export async function compileToPtx(platform: Platform, file: string, settings: Settings): Promise<CompiledPtx> {
  platform.onProgress?.({ step: "Compiling", done: 0, total: 1 });
  const { ptx, warnings } = await compileDevice(platform, file, settings);
  return { ptx, ...gatherWarnings(settings, [warnings]) };
}

export async function buildProgram(
  platform: Platform,
  sources: readonly string[],
  settings: Settings,
): Promise<BuiltProgram> {
  const stranger = sources.find((file) => !isSource(file));
  if (sources.length === 0 || (stranger !== undefined && !settings.isAllCuda)) {
    throw new CudaCompileError(
      `cannot build ${stranger ?? "a program from nothing"}: sources end in .cu, .cpp, .cc, .cxx or .c`,
    );
  }
  const cudaFiles = sources.filter((file) => settings.isAllCuda || file.endsWith(".cu"));
  const progress = { step: "Compiling", done: 0, total: cudaFiles.length + sources.length };
  platform.onProgress?.({ ...progress });
  const counted = <T>(result: T) => {
    platform.onProgress?.({ ...progress, done: ++progress.done });
    return result;
  };
  async function compileHost(file: string) {
    const { output, warnings } = cudaFiles.includes(file)
      ? await runPass(platform, file, "host", settings, deviceCodeIndex(cudaFiles.indexOf(file)))
      : await runPass(platform, file, file.endsWith(".c") ? "c" : "c++", settings);
    return { file, bytes: output, warnings };
  }

  const [objects, devices] = await allInOrder([
    allInOrder(sources.map((file) => compileHost(file).then(counted))),
    allInOrder(cudaFiles.map((file) => compileDevice(platform, file, settings).then(counted))),
  ]);
  platform.onProgress?.({ step: "Linking", done: 0, total: 1 });
  const linked = await link(platform, objects);
  const modules = devices.map(({ file, ptx }) => ({ file, ptx }));
  checkDeviceSymbols(modules);
  const warnings = [...objects, ...devices, linked].map((step) => step.warnings);
  return { program: packProgram(linked.wasm, modules), modules, ...gatherWarnings(settings, warnings) };
}

async function compileWithLayouts(platform: Platform, file: string, settings: Settings): Promise<CompiledPtx> {
  const compiled = await compileToPtx(platform, file, settings);
  const described = settings.debug ? compiled : await compileDevice(platform, file, { ...settings, debug: true });
  return asCompilerStep(file, () => withLayouts(compiled, described.ptx, file));
}

export function carryOut(
  platform: Platform,
  { makes, sources, flags, debug, layouts }: Job,
): Promise<CompiledPtx | BuiltProgram> {
  const settings = readFlags(flags, debug);
  if (makes === "program") return buildProgram(platform, sources, settings);
  return (layouts ? compileWithLayouts : compileToPtx)(platform, sources[0], settings);
}
