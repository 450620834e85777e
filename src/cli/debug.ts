import { createInterface } from "node:readline";
import { Debugger, Profiler } from "../emulator/index.ts";
import { type Context, createContext } from "../index.ts";
import { prepareLaunchFile } from "../launch/run.ts";
import { UsageError } from "../runtime/errors.ts";
import { carryOut } from "./debug-commands.ts";
import { DebugSession, type DebugTarget } from "./debug-session.ts";
import { readCase } from "./files.ts";

export interface DebugFlags {
  readonly ptx?: string;
  readonly sanitize?: boolean;
}

/** Reads commands until `quit`. At the end of the input the launches run on, with no more stops. */
async function converse(session: DebugSession): Promise<void> {
  const { stdin, stdout } = process;
  const terminal = createInterface({ input: stdin, output: stdin.isTTY ? stdout : undefined, prompt: "(warploom) " });
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on("SIGINT", () => (session.isRunning ? session.debugger.pause() : terminal.close()));
  try {
    await session.start();
    for (let previous = ""; ; ) {
      if (stdin.isTTY) terminal.prompt();
      const { done, value } = await lines.next();
      if (done) return stdin.isTTY ? undefined : await session.detach();
      const line = value.trim() || (stdin.isTTY ? previous : "");
      previous = line;
      if (/^q(uit)?$/.test(line)) return;
      try {
        if (line !== "") await carryOut(session, line);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        console.error(`error: ${error.message}`);
      }
    }
  } finally {
    terminal.close();
  }
}

/** Returns whether no launch has failed. */
export async function debug(path: string, flags: DebugFlags): Promise<boolean> {
  const { sanitize } = flags;
  const { file, folder, source, readFile } = await readCase(path, flags);
  const tool = new Debugger({ stopOnEntry: true });
  let context: Context | undefined;
  const prepare = async (): Promise<DebugTarget> => {
    const profiler = new Profiler();
    context = await createContext({
      device: "emulator",
      emulator: { checkers: sanitize, debugger: tool, tracers: [profiler] },
      onPrint: (text) => process.stdout.write(text),
    });
    const prepared = await prepareLaunchFile(context, file, { module: await context.loadModule(source), readFile });
    return { debugger: tool, profiler, file, folder, prepared, context };
  };
  try {
    const session = new DebugSession(await prepare(), prepare);
    await converse(session);
    return !session.hasFailed;
  } finally {
    context?.dispose();
  }
}
