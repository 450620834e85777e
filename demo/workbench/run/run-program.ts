/** Runs a program that has a `main`. */
import type { Context, Extent, KernelArgument } from "warploom";
import { type ProgramLaunch, runProgram } from "warploom/program";
import { isCode, splitWords } from "../project/project.ts";
import type { LaunchRecord, Results, RunRequest } from "./outcome.ts";

const MOST_RECORDS = 1000;
const SLICE_MS = 100;
/** How Warploom tells of a failed call that the program did not check. */
const UNCHECKED_FAILURE = /^warploom: (.* failed with cuda[\s\S]*)\n$/;

const sizesOf = (extent: Extent): readonly number[] => (typeof extent === "number" ? [extent] : extent);

function bitsOf(argument: KernelArgument): bigint | undefined {
  const { u64, u32 } = argument as { u64?: bigint; u32?: number };
  return u64 ?? (u32 === undefined ? undefined : BigInt(u32));
}

export async function runWholeProgram(
  context: Context,
  { project, build, signal, typedInput, onPrint }: RunRequest,
  onError: (error: unknown) => void,
): Promise<Results> {
  const launches: LaunchRecord[] = [];
  let [launchCount, ms] = [0, 0];
  const onLaunch = ({ kernel, shape: { grid, block, shared }, args, event }: ProgramLaunch): void => {
    if (launchCount++ < MOST_RECORDS)
      launches.push({
        kernel: kernel.name,
        grid: sizesOf(grid),
        block: sizesOf(block),
        shared,
        args: args.map(bitsOf),
      });
    const addTime = (): void => {
      ms += event.times.ended - event.times.started;
    };
    // The run itself tells of a failure.
    event.then(addTime, () => {});
  };
  const [out, errors] = [new TextDecoder(), new TextDecoder()];
  const data = project.files.filter(({ name }) => !isCode(name));
  const { status, crash, fault, files, allocations } = await runProgram(build.program as Uint8Array, {
    ...{ context, signal, onLaunch, keepMemory: true, mayRaiseLimits: true },
    args: splitWords(project.args),
    stdin: project.stdin || typedInput,
    files: Object.fromEntries(data.map(({ name, content }) => [name, content])),
    // Slices would blur a GPU's timings. A software adapter needs them, or a stopped launch would keep it for minutes.
    sliceMs: context.device.isSoftware ? SLICE_MS : undefined,
    onStdout: (bytes) => onPrint(out.decode(bytes, { stream: true }), "out"),
    onStderr(bytes) {
      const text = errors.decode(bytes, { stream: true });
      const failure = UNCHECKED_FAILURE.exec(text);
      if (failure) onError(failure[1]);
      onPrint(text, "error");
    },
  });
  if (fault) onError(fault);
  if (crash) onError(crash);
  return { launches, launchCount, ms, allocations, exitStatus: status, written: files };
}
