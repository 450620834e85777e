import { basename, extname } from "node:path";
import { readFlags } from "../cuda/flags.ts";
import { isSource } from "../cuda/user-files.ts";
import { ALL_CHECKERS } from "../emulator/checkers/names.ts";
import { type RunOptions, runProgram } from "../program/index.ts";
import { UsageError } from "../runtime/errors.ts";
import { buildSources } from "./build.ts";
import { contextOptionsOf, type DeviceFlags } from "./device.ts";
import { type CompilerFlags, isBuiltProgram, readInput, warnOfUnusedFlags } from "./files.ts";

export interface ProgramFlags extends DeviceFlags, CompilerFlags {
  readonly dir?: readonly string[];
}

/** What a shell shows for a process that wrote to a closed pipe. */
const BROKEN_PIPE = 141;

export async function loadProgram(files: readonly string[], flags: CompilerFlags): Promise<Uint8Array> {
  if ((await Promise.all(files.map(isBuiltProgram))).includes(true)) {
    if (files.length > 1) throw new UsageError("a built program runs alone; put its arguments after --");
    warnOfUnusedFlags(files[0], flags.compilerFlags);
    return readInput(files[0]);
  }
  const stranger = files.find((file) => !isSource(file));
  if (stranger !== undefined && !readFlags(flags.compilerFlags).isAllCuda)
    throw new UsageError(`${stranger} is not a .cu, .cpp, .cc, .cxx or .c file; put the program's arguments after --`);
  return buildSources(files, flags);
}

/** Gives a program this process's environment and outputs. */
export const processOptions = (file: string, args: readonly string[], folders?: readonly string[]): RunOptions => ({
  name: `./${basename(file, extname(file))}`,
  args,
  env: process.env as Record<string, string>,
  folders,
  onStdout: (bytes) => process.stdout.write(bytes),
  onStderr: (bytes) => process.stderr.write(bytes),
});

function allClear(launches: number): string {
  if (launches === 0) return "no kernel ran, so nothing was checked";
  return `checked ${launches} ${launches === 1 ? "launch" : "launches"} and found nothing wrong`;
}

/** Runs a whole program, from its sources or as built, and returns its exit status. */
export async function runWholeProgram(
  files: readonly string[],
  args: readonly string[],
  flags: ProgramFlags,
): Promise<number> {
  const context = { ...contextOptionsOf(flags), emulator: { checkers: flags.sanitize && ALL_CHECKERS } };
  const program = await loadProgram(files, flags);
  const readerLeft = new AbortController();
  process.stdout.once("error", () => readerLeft.abort());
  let launches = 0;
  try {
    const { status, fault } = await runProgram(program, {
      context,
      ...processOptions(files[0], args, flags.dir),
      // Only a program that reads its input opens it.
      stdin: { [Symbol.asyncIterator]: () => process.stdin[Symbol.asyncIterator]() },
      onLaunch: () => launches++,
      signal: readerLeft.signal,
    });
    if (flags.sanitize && !fault) console.error(`warploom: ${allClear(launches)}`);
    return status || (flags.sanitize && fault ? 1 : 0);
  } catch (error) {
    if (readerLeft.signal.aborted) return BROKEN_PIPE;
    throw error;
  }
}
