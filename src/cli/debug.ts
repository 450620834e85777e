import { createInterface } from "node:readline";
import { Debugger, Profiler } from "../emulator/index.ts";
import { prepareLaunchFile } from "../launch/run.ts";
import { UsageError } from "../runtime/errors.ts";
import { carryOut } from "./debug-commands.ts";
import { DebugSession } from "./debug-session.ts";
import { withContext } from "./device.ts";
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
export async function debug(path: string, { ptx, sanitize }: DebugFlags): Promise<boolean> {
  const { file, folder, source, readFile } = await readCase(path, ptx);
  const tools = { debugger: new Debugger({ stopOnEntry: true }), profiler: new Profiler() };
  const emulator = { checkers: sanitize, debugger: tools.debugger, tracers: [tools.profiler] };
  return withContext(
    { device: "emulator" },
    { emulator, onPrint: (text) => process.stdout.write(text) },
    async (context) => {
      const prepared = await prepareLaunchFile(context, file, { module: await context.loadModule(source), readFile });
      const session = new DebugSession({ ...tools, file, folder, prepared, queue: context.queue });
      await converse(session);
      return !session.hasFailed;
    },
  );
}
