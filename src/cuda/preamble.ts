/**
 * Most of a small program's compile time goes on headers, so they are precompiled in two layers: what every CUDA file
 * starts with, and on top of it the system headers that this file includes before anything else.
 */
import { languageArguments, type Pass, systemIncludes } from "./arguments.ts";
import { CudaCompileError } from "./errors.ts";
import type { Settings } from "./flags.ts";
import type { Platform } from "./platform.ts";
import type { ToolCommand } from "./run-tool.ts";
import { SYSTEM_ROOT, systemFolders } from "./target.ts";

/** The headers that a source includes before it says anything else, as they are written: `<vector>` or `"a.h"`. */
export function leadingIncludes(source: string): string[] {
  const commentOrInclude = /\s+|\/\/(?:\\\r?\n|[^\n])*|\/\*.*?\*\/|#[ \t]*include[ \t]*(<[\w./+-]+>|"[\w./+-]+")/gsy;
  return Array.from(source.matchAll(commentOrInclude), ([, header]) => header).filter(Boolean);
}

async function leadingSystemHeaders(
  platform: Platform,
  path: string,
  pass: Pass,
  settings: Settings,
): Promise<string[]> {
  const names: string[] = [];
  for (const written of leadingIncludes(new TextDecoder().decode(await platform.read(path)))) {
    const name = written.slice(1, -1);
    const beside = written.startsWith('"') ? [`${path}/..`] : [];
    const users = await Promise.all(
      [...beside, ...settings.includeFolders].map((folder) => platform.read(`${folder}/${name}`)),
    );
    const isSystems = systemIncludes(pass).some((folder) => platform.hasSystemHeader(`${folder}/${name}`));
    if (!isSystems || users.some(Boolean)) break;
    names.push(name);
  }
  return names;
}

/** C's headers, and those that the first layer has, are read in no time. */
function isQuickToRead(platform: Platform, name: string): boolean {
  const asInC = name.includes(".") ? name : `${name.slice(1)}.h`;
  return (
    /^(cuda(_runtime(_api)?)?|device_launch_parameters)\.h$/.test(name) ||
    platform.hasSystemHeader(`${systemFolders.standard}/${asInC}`)
  );
}

async function withLayer(
  platform: Platform,
  language: string[],
  below: ToolCommand,
  headers: string[],
): Promise<ToolCommand> {
  const header = `${SYSTEM_ROOT}/precompiled/${below.files.size}.h`;
  const text = headers.map((name) => `#include <${name}>\n`).join("");
  const files = new Map([...below.files, [header, new TextEncoder().encode(text)]]);
  const args = [...language, ...below.args, "-emit-pch", "-fno-pch-timestamp", "-fpch-instantiate-templates", header];
  const precompiled = await platform.cached(JSON.stringify([args, text]), async () => {
    platform.onProgress?.({ step: "Precompiling headers", done: 0, total: 1 });
    const { ok, output, messages } = await platform.runOnSystemFiles({ args, files });
    if (!ok) throw new CudaCompileError(`the system's headers do not compile with these options:\n${messages.trim()}`);
    return output;
  });
  return {
    args: ["-fno-validate-pch", "-include-pch", `${header}.pch`],
    files: files.set(`${header}.pch`, precompiled),
  };
}

/** The arguments and files that make clang start a source from precompiled headers. */
export async function preambleOf(
  platform: Platform,
  path: string,
  pass: Pass,
  settings: Settings,
): Promise<ToolCommand> {
  const none: ToolCommand = { args: [], files: new Map() };
  if (pass === "c") return none;
  const language = languageArguments(pass, settings);
  const first = pass === "c++" ? none : await withLayer(platform, language, none, ["warploom_cuda.h"]);
  const headers = settings.forcedIncludes.length > 0 ? [] : await leadingSystemHeaders(platform, path, pass, settings);
  // System headers mean the same in any order, so sources that differ only in that share a layer.
  const slow = [...new Set(headers.filter((name) => !isQuickToRead(platform, name)))].sort();
  if (slow.length === 0) return first;
  return withLayer(platform, language, first, slow).catch((error) => {
    // The source will meet the same error, and report it with its own line.
    if (error instanceof CudaCompileError) return first;
    throw error;
  });
}
