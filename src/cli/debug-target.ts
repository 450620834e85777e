/** What `warploom debug` runs: a launch file or a whole program. */
import { dirname } from "node:path";
import type { Context } from "../index.ts";
import { type ElementType, own } from "../launch/format.ts";
import { prepareLaunchFile } from "../launch/run.ts";
import { KernelFault } from "../runtime/errors.ts";
import { type CompilerFlags, readCase, readInput } from "./files.ts";

export interface NamedBuffer {
  readonly name: string;
  readonly space: "global";
  readonly address: bigint;
  readonly size: number;
  readonly type: ElementType | undefined;
}

export interface Ending {
  readonly text: string;
  readonly hasFailed: boolean;
}

export interface TargetRun {
  readonly buffers: readonly NamedBuffer[];
  start(signal: AbortSignal): Promise<Ending>;
}

export interface DebugTarget {
  /** Where its source files may be. */
  readonly folder: string;
  readonly isProgram: boolean;
  /** Sets up one run from the beginning. */
  prepare(context: Context): Promise<TargetRun>;
}

export interface TargetFlags extends CompilerFlags {
  readonly ptx?: string;
  readonly dir?: readonly string[];
  readonly input?: string;
}

const withDebugInfo = (flags: TargetFlags): TargetFlags => ({
  ...flags,
  compilerFlags: [...(flags.compilerFlags ?? []), "-G"],
});

export async function launchFileTarget(path: string, flags: TargetFlags): Promise<DebugTarget> {
  const { file, folder, source, readFile } = await readCase(path, withDebugInfo(flags));
  return {
    folder,
    isProgram: false,
    async prepare(context) {
      const prepared = await prepareLaunchFile(context, file, { module: await context.loadModule(source), readFile });
      return {
        buffers: [...prepared.arrays].map(([name, { address, byteLength: size }]) => ({
          name,
          space: "global",
          address,
          size,
          type: own(file.buffers, name)?.type,
        })),
        async start() {
          try {
            prepared.enqueue();
            await context.queue.finish();
            return { text: "all launches have finished", hasFailed: false };
          } catch (error) {
            if (!(error instanceof KernelFault)) throw error;
            return { text: `${error.fault.kernel} failed: ${error.fault.message}`, hasFailed: true };
          }
        },
      };
    },
  };
}

export async function programTarget(
  files: readonly string[],
  args: readonly string[],
  flags: TargetFlags,
): Promise<DebugTarget> {
  const [{ loadProgram, processOptions }, { runProgram }] = await Promise.all([
    import("./run-program.ts"),
    import("../program/index.ts"),
  ]);
  // The standard input carries the debugger's commands.
  const stdin = flags.input === undefined ? "" : await readInput(flags.input);
  const program = await loadProgram(files, withDebugInfo(flags));
  const options = { ...processOptions(files[0], args, flags.dir), stdin };
  return {
    folder: dirname(files[0]),
    isProgram: true,
    prepare: async (context) => ({
      buffers: [],
      async start(signal) {
        const { status, fault } = await runProgram(program, { ...options, context, signal });
        return { text: `the program has exited with status ${status}`, hasFailed: status !== 0 || fault !== undefined };
      },
    }),
  };
}
