import { mkdir, open, readFile, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { isSource } from "../cuda/user-files.ts";
import type { ReadFile } from "../launch/arrays.ts";
import type { LaunchFile } from "../launch/format.ts";
import { parseLaunchFile } from "../launch/parse.ts";
import { UsageError } from "../runtime/errors.ts";
import { compileCuda } from "../toolchain/compile.ts";
import { showingProgress } from "../toolchain/progress.ts";

function fileError(verb: string, path: string, error: unknown): UsageError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new UsageError(`cannot ${verb} ${path}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
}

export function readInput(path: string): Promise<Uint8Array> {
  return readFile(path).catch((error: unknown) => Promise.reject(fileError("read", path, error)));
}

/** By its name or, since a Makefile's programs have no extension, by WebAssembly's signature. */
export async function isBuiltProgram(path: string): Promise<boolean> {
  if (path.endsWith(".wasm")) return true;
  // Reading a pipe would use it up.
  const file = await stat(path)
    .then((found) => (found.isFile() ? open(path) : undefined))
    .catch(() => undefined);
  const start = await file?.read({ buffer: Buffer.alloc(4) }).finally(() => file.close());
  return start?.buffer.toString("latin1") === "\0asm";
}

export async function writeOutput(path: string, contents: Uint8Array | string): Promise<void> {
  if (isSource(path)) throw new UsageError(`the output ${path} has the name of a source file; give it another`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** A module's PTX, and its name for messages. */
export interface NamedPtx {
  readonly ptx: string | Uint8Array;
  readonly file: string;
}

export interface CompilerFlags {
  /** The options of the command line that are the CUDA compiler's, such as `-I` and `-D`. */
  readonly compilerFlags?: readonly string[];
  readonly layouts?: boolean;
}

/** `debug` adds `-G` by itself, so that goes unmentioned. */
export function warnOfUnusedFlags(path: string, compilerFlags: readonly string[] = []): void {
  const unused = compilerFlags.filter((flag) => flag !== "-G").join(" ");
  if (unused) console.error(`warning: ${path} is already compiled, so ${unused} changes nothing`);
}

/** CUDA source is compiled first. */
export async function readModule(path: string, { compilerFlags, layouts }: CompilerFlags = {}): Promise<NamedPtx> {
  const bytes = await readInput(path);
  const isCuda = /\.cu$/i.test(path);
  if (layouts && !isCuda) throw new UsageError(`--layouts needs the CUDA source, and ${path} is not a .cu file`);
  if (!isCuda) {
    warnOfUnusedFlags(path, compilerFlags);
    return { ptx: bytes, file: path };
  }
  const { ptx, warnings } = await showingProgress((onProgress) =>
    compileCuda(path, { flags: compilerFlags, layouts, onProgress }),
  );
  process.stderr.write(warnings);
  return { ptx, file: `${path}.ptx` };
}

/** A launch file on disk, with what it refers to. */
export interface Case {
  /** The name of its folder. */
  readonly name: string;
  readonly folder: string;
  readonly file: LaunchFile;
  readonly source: NamedPtx;
  readonly readFile: ReadFile;
}

/** `flags.ptx`, which is relative to the working directory, replaces the module that the file names. */
export async function readCase(path: string, flags: CompilerFlags & { readonly ptx?: string } = {}): Promise<Case> {
  if (/\.(ptx|cu)$/i.test(path)) {
    throw new UsageError(`${path} is a module; this command takes a launch file (JSON) whose "ptx" names it`);
  }
  const file = parseLaunchFile(await readInput(path), path);
  const folder = dirname(path);
  const beside = (name: string): string => (isAbsolute(name) ? name : join(folder, name));
  const modulePath = flags.ptx ?? (file.ptx && beside(file.ptx));
  if (!modulePath) throw new UsageError(`${path} names no module: add "ptx" to it, or pass --ptx FILE`);
  return {
    name: basename(resolve(folder)),
    folder,
    file,
    source: await readModule(modulePath, flags),
    readFile: (name) => readInput(beside(name)),
  };
}
