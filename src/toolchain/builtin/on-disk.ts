/** The built-in compiler for sources on disk. One compiler serves the whole process, so that it is loaded once. */
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { buildProgram, compileToPtx } from "../../cuda/driver.ts";
import { readFlags, type Settings } from "../../cuda/flags.ts";
import type { Platform } from "../../cuda/platform.ts";
import type { BuildOptions, BuiltProgram } from "../../cuda/types.ts";
import type { CompiledCuda, Dependencies } from "../compile.ts";
import { Session, toolPath } from "./session.ts";

let session: Session | undefined;

/** Makefiles often name the toolkit's folder. Its CUDA headers cannot replace ours, but it may have others. */
const isToolkit = (folder: string) => existsSync(join(folder, "crt", "host_config.h"));

function settingsOf({ flags = [], debug }: BuildOptions): Settings {
  const settings = readFlags(flags, debug);
  const { includeFolders, lateIncludeFolders, forcedIncludes } = settings;
  return {
    ...settings,
    includeFolders: includeFolders.filter((folder) => !isToolkit(folder)).map(toolPath),
    lateIncludeFolders: [...lateIncludeFolders, ...includeFolders.filter(isToolkit)].map(toolPath),
    forcedIncludes: forcedIncludes.map(toolPath),
  };
}

/** Relative where that is short, since the name goes into messages, `__FILE__` and the program. */
function sourceName(path: string): string {
  const name = relative(process.cwd(), path);
  return toolPath(name.startsWith("..") && path === resolve(path) ? path : name);
}

async function noting<T>(options: BuildOptions, work: (platform: Platform) => Promise<T>): Promise<T & Dependencies> {
  session ??= new Session();
  const read = new Set<string>();
  const result = await work(await session.platform(options, undefined, (path) => read.add(path)));
  return { ...result, dependencies: [...read] };
}

export const compileFile = (path: string, options: BuildOptions): Promise<CompiledCuda> =>
  noting(options, (platform) => compileToPtx(platform, sourceName(path), settingsOf(options)));

export const buildFiles = (paths: readonly string[], options: BuildOptions): Promise<BuiltProgram & Dependencies> =>
  noting(options, (platform) => buildProgram(platform, paths.map(sourceName), settingsOf(options)));
