import { createInterface } from "node:readline";
import { ALL_CHECKERS } from "../emulator/checkers/names.ts";
import { UsageError } from "../runtime/errors.ts";
import { carryOut } from "./debug-commands.ts";
import { DebugSession } from "./debug-session.ts";
import { launchFileTarget, programTarget, type TargetFlags } from "./debug-target.ts";

export interface DebugFlags extends TargetFlags {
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

/** `args` are a whole program's; a launch file has none. Returns whether nothing has failed. */
export async function debug(
  files: readonly string[],
  args: readonly string[] | undefined,
  flags: DebugFlags,
): Promise<boolean> {
  const target = await (args ? programTarget(files, args, flags) : launchFileTarget(files[0], flags));
  const session = new DebugSession(target, flags.sanitize && (args ? ALL_CHECKERS : true));
  try {
    await converse(session);
    return !session.hasFailed;
  } finally {
    await session.endRun();
  }
}
