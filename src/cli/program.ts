import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { InternalError, WarploomError } from "../ptx/diagnostics.ts";
import type { Dim3 } from "../ptx/types.ts";
import { KernelFault } from "../runtime/errors.ts";
import { bench } from "./bench.ts";
import { listDevices } from "./device.ts";
import { run } from "./run.ts";
import { compile, inspect } from "./translate.ts";

const exitStatus = { fine: 0, failed: 1, badInput: 2 };

function parseBlock(text: string): Dim3 {
  if (!/^[1-9]\d*(,[1-9]\d*){0,2}$/.test(text)) throw new InvalidArgumentError("Give 1 to 3 sizes, such as 16,16.");
  const [x, y = 1, z = 1] = text.split(",").map(Number);
  return [x, y, z];
}

function parseBytes(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a number of bytes.");
  return Number(text);
}

function parseRounds(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a number of rounds.");
  return Number(text);
}

function withFormFlags(command: Command): Command {
  return command
    .option("--baseline", "use WebGPU's default limits and no optional feature")
    .option("--exact", "compute f32 bit for bit, in integer arithmetic")
    .option("--general-forms", "use the compiler's general forms even where a fast one is safe");
}

function withDeviceFlags(command: Command): Command {
  const device = new Option("--device <device>", "where to run; webgpu never falls back");
  return withFormFlags(command.addOption(device.choices(["auto", "webgpu", "emulator"]).default("auto"))).option(
    "--wait-limit <rounds>",
    "how long threads may wait while none makes progress",
    parseRounds,
  );
}

function withCase(command: Command): Command {
  return command
    .argument("<case>", "a launch file")
    .option("--ptx <file>", "a .ptx or .cu file to use instead of the one that the case names");
}

function withTranslateFlags(command: Command): Command {
  return withFormFlags(
    command
      .argument("<module>", "a .ptx or .cu file")
      .option("--kernel <name>", "only this kernel")
      .option("--block <x,y,z>", "the block shape to translate for", parseBlock)
      .option("--shared <bytes>", "the dynamic shared memory to translate for", parseBytes),
  );
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitStatus.fine : exitStatus.badInput;
  const expected = error instanceof WarploomError && !(error instanceof InternalError);
  console.error(expected ? `error: ${error.message}` : error);
  return expected && !(error instanceof KernelFault) ? exitStatus.badInput : exitStatus.failed;
}

/** Carries out a command line, and returns its exit status. */
export async function runCommandLine(args: readonly string[]): Promise<number> {
  let status = exitStatus.fine;
  const program = new Command("warploom")
    .description("Runs CUDA kernels, as PTX, on WebGPU or on an emulator.")
    .version(version)
    .showHelpAfterError("(--help lists the commands and options)")
    .exitOverride();

  withDeviceFlags(withCase(program.command("run")))
    .description("run a launch file, and compare with the expected.json beside it")
    .option("--sanitize", "run on the emulator with its checkers")
    .option("--out <dir>", "write each checked buffer to DIR/NAME.bin")
    .option("--npy", "make --out write NAME.npy")
    .action(async (path, flags) => {
      if (!(await run(path, flags))) status = exitStatus.failed;
    });

  withTranslateFlags(program.command("compile")).description("print a module's kernels as WGSL").action(compile);

  withTranslateFlags(program.command("inspect"))
    .description("list kernels, parameters, memory, slow forms and anything unsupported")
    .option("--json", "print JSON")
    .action(inspect);

  withDeviceFlags(program.command("bench"))
    .description("print the median device time of each launch file")
    .argument("<cases...>", "launch files")
    .option("--json", 'print one line a case: {"case": FOLDER, "ms": TIME}')
    .action(bench);

  withCase(program.command("debug"))
    .description("step through a launch file on the emulator")
    .option("--sanitize", "also stop at the checkers' reports")
    .action(async (path, flags) => {
      const { debug } = await import("./debug.ts");
      if (!(await debug(path, flags))) status = exitStatus.failed;
    });

  program.command("devices").description("list the devices").action(listDevices);

  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    return report(error);
  }
}
