import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { separateFlags } from "../cuda/flags.ts";
import { isSource } from "../cuda/user-files.ts";
import { InternalError, WarploomError } from "../ptx/diagnostics.ts";
import type { Dim3 } from "../ptx/types.ts";
import { KernelFault, UsageError } from "../runtime/errors.ts";
import { bench } from "./bench.ts";
import { build, copyCompiler } from "./build.ts";
import type { DebugFlags } from "./debug.ts";
import { listDevices } from "./device.ts";
import { isBuiltProgram } from "./files.ts";
import { type RunFlags, run } from "./run.ts";
import type { ProgramFlags } from "./run-program.ts";
import { compile, inspect } from "./translate.ts";

const exitStatus = { fine: 0, failed: 1, badInput: 2 };

const COMPILER_HELP = `
Wherever CUDA is compiled, nvcc's options apply too:
  -I <folder>          search this folder for headers
  -D <name[=value]>    define a macro
  and -std=c++20, -arch=sm_75, --use_fast_math, -G and others`;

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

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function withFormFlags(command: Command): Command {
  return command
    .option("--baseline", "use WebGPU's default limits and no optional feature")
    .option("--exact", "compute f32 bit for bit, in integer arithmetic")
    .addOption(new Option("--doubles <form>", "fast gives 13 digits instead of 16").choices(["exact", "fast"]))
    .option("--general-forms", "use the compiler's general forms even where a fast one is safe");
}

function withDeviceFlags(command: Command): Command {
  const device = new Option("--device <device>", "where to run; webgpu never falls back");
  return withFormFlags(command.addOption(device.choices(["auto", "webgpu", "emulator"]).default("auto")))
    .option("--subgroup-matrices", "run tensor-core instructions on the device's matrix units, if it offers them")
    .option("--wait-limit <rounds>", "how long threads may wait while none makes progress", parseRounds);
}

function withProgramOrCase(command: Command): Command {
  return command
    .usage("[options] <files...> [-- arguments...]")
    .argument("<files...>", "a program's .cu, .cpp and .c files, a built .wasm file, or a launch file")
    .option("--dir <folder>", "let a program use this folder besides the working directory", collect)
    .option("--ptx <file>", "a .ptx or .cu file to use instead of the one that a launch file names");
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

/** Whether the files are a whole program or a launch file. Throws for options that belong to the other kind. */
async function isProgram(files: string[], args: string[], flags: Partial<RunFlags & DebugFlags>): Promise<boolean> {
  if (files.some(isSource) || (await isBuiltProgram(files[0]))) {
    const misplaced = (["ptx", "out", "npy", "record"] as const).find((name) => flags[name]);
    if (misplaced) throw new UsageError(`--${misplaced} is for launch files, and ${files[0]} is a whole program`);
    return true;
  }
  if (files.length + args.length > 1 || flags.dir || flags.input) {
    throw new UsageError(`${files[0]} is taken for a launch file, which runs alone, without arguments, input or --dir`);
  }
  return false;
}

async function runFiles(files: string[], args: string[], flags: RunFlags & ProgramFlags): Promise<number> {
  if (await isProgram(files, args, flags))
    return (await import("./run-program.ts")).runWholeProgram(files, args, flags);
  return (await run(files[0], flags)) ? exitStatus.fine : exitStatus.failed;
}

/** Carries out a command line, and returns its exit status. */
export async function runCommandLine(args: readonly string[]): Promise<number> {
  let status = exitStatus.fine;
  const dashes = args.includes("--") ? args.indexOf("--") : args.length;
  const afterDashes = args.slice(dashes + 1);
  const filesAndArguments = (operands: string[]): [files: string[], args: string[]] => {
    // `run -- case.json` names a file, not an argument.
    const count = operands.length - afterDashes.length || operands.length;
    return [operands.slice(0, count), operands.slice(count)];
  };
  const program = new Command("warploom")
    .description("Runs CUDA programs and kernels on WebGPU or on an emulator.")
    .version(version)
    .showHelpAfterError("(--help lists the commands and options)")
    .addHelpText("afterAll", COMPILER_HELP)
    .exitOverride();

  withDeviceFlags(withProgramOrCase(program.command("run")))
    .description("run a whole program, or run a launch file and compare with the expected.json beside it")
    .option("--sanitize", "run on the emulator with its checkers")
    .option("--out <dir>", "write each checked buffer of a launch file to DIR/NAME.bin")
    .option("--npy", "make --out write NAME.npy")
    .option("--record", "write a launch file's results to the expected.json beside it, instead of comparing")
    .action(async (operands: string[], flags) => {
      status = await runFiles(...filesAndArguments(operands), flags);
    });

  program
    .command("build")
    .description("build a whole program into one .wasm file, which runs without the compiler")
    .argument("<sources...>", ".cu, .cpp and .c files")
    .option("-o, --output <file>", "the file to write; by default NAME.wasm, after the first source")
    .action(build);

  withTranslateFlags(program.command("compile"))
    .description("print a module's kernels as WGSL, or CUDA as PTX")
    .addOption(
      new Option("--emit <language>", "by default wgsl, or ptx if the output ends in .ptx").choices(["wgsl", "ptx"]),
    )
    .option("--layouts", "give the PTX the layouts that let a struct be passed as a plain object")
    .option("-o, --output <file>", "write to this file")
    .action(compile);

  withTranslateFlags(program.command("inspect"))
    .description("list kernels, parameters, memory, slow forms and anything unsupported")
    .option("--json", "print JSON")
    .action(inspect);

  withDeviceFlags(program.command("bench"))
    .description("print the median device time of each launch file")
    .argument("<cases...>", "launch files")
    .option("--json", 'print one line a case: {"case": FOLDER, "ms": TIME}')
    .action(bench);

  withProgramOrCase(program.command("debug"))
    .description("step through the kernels of a whole program or a launch file, on the emulator")
    .option("--sanitize", "also stop at the checkers' reports")
    .option("--input <file>", "a program's standard input")
    .action(async (operands: string[], flags) => {
      const [files, args] = filesAndArguments(operands);
      const { debug } = await import("./debug.ts");
      if (!(await debug(files, (await isProgram(files, args, flags)) ? args : undefined, flags)))
        status = exitStatus.failed;
    });

  program.command("devices").description("list the devices").action(listDevices);

  program
    .command("copy-compiler")
    .description("write the files that a site serves so that its pages can compile CUDA")
    .argument("<folder>", "such as public/warploom-compiler")
    .action(copyCompiler);

  try {
    // nvcc's options follow rules of their own, so they are taken out first.
    const own = program.commands.flatMap(({ options }) => options.flatMap(({ long }) => long ?? []));
    const { flags, others } = separateFlags(args.slice(0, dashes), own);
    program.hook("preAction", (_, command) => void command.setOptionValue("compilerFlags", flags));
    await program.parseAsync([...others, ...args.slice(dashes)], { from: "user" });
    return status;
  } catch (error) {
    return report(error);
  }
}
