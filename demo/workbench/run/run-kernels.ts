/** Runs kernels that have no `main`, as the project's launch file says. */
import type { Context } from "warploom";
import {
  type ArgumentSpec,
  decodeElements,
  type LaunchFile,
  parseLaunchFile,
  prepareLaunchFile,
} from "warploom/launch";
import { checkLimits } from "../launch/limits.ts";
import { LAUNCH_FILE, type Project } from "../project/project.ts";
import { type LaunchRecord, type Results, type RunRequest, rowLengthOf } from "./outcome.ts";

const PROGRESS_MS = 100;

async function readFile({ files }: Project, path: string): Promise<Uint8Array> {
  const content = files.find(({ name }) => name === path)?.content;
  if (content === undefined) throw new Error(`the project has no file ${path}; drop it on the page`);
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

const integerOf = ({ i32, u32, i64, u64 }: ArgumentSpec): bigint | undefined => {
  const value = i32 ?? u32 ?? i64 ?? u64;
  return Number.isInteger(value) ? BigInt(value as number) : undefined;
};

/** Most of all one that the file checks, then one that began blank, then the last that a launch was given. */
function interestOf({ check = {}, buffers = {}, launches }: LaunchFile, name: string): number {
  const passed = launches.flatMap(({ args = [] }) => args.map(({ buffer }) => buffer));
  const order = (passed.lastIndexOf(name) + 1) / (passed.length + 1);
  const isBlank = Object.keys(buffers[name]).every((key) => key === "type" || key === "length");
  return order + (Object.hasOwn(check, name) ? 2 : isBlank && order > 0 ? 1 : 0);
}

export async function runKernels(context: Context, request: RunRequest): Promise<Results> {
  const { project, build, signal, onProgress } = request;
  const module = build.modules.length > 0 ? await context.loadModule(build.modules) : undefined;
  if (!module || Object.keys(module.kernels).length === 0)
    throw new Error("There is nothing to run. Write a main function, or a __global__ kernel in a .cu file.");
  const file = project.launch ? parseLaunchFile(project.launch, LAUNCH_FILE) : { launches: [] };
  checkLimits(file);
  const prepared = await prepareLaunchFile(context, file, { module, readFile: (path) => readFile(project, path) });
  let fraction = 0;
  // With a signal, a GPU runs each grid in slices, so that one which is stopped leaves it free at once.
  const events = prepared.enqueue({
    signal,
    onProgress(done, total) {
      fraction = (done / total) % 1;
    },
  });
  const poll = setInterval(() => {
    const done = events.findLastIndex(({ status }) => status === "complete") + 1;
    onProgress?.((done + fraction) / events.length);
  }, PROGRESS_MS);
  await context.queue.finish().finally(() => clearInterval(poll));

  const launches = file.launches.map(
    ({ args = [], ...shape }): LaunchRecord => ({ ...shape, args: args.map(integerOf) }),
  );
  const reads = Object.entries(file.buffers ?? {}).map(async ([name, { type }]) => {
    const bytes = await prepared.read(name);
    const last = launches.at(-1);
    const width = last && rowLengthOf(last, decodeElements(type, bytes).length);
    return { name, type, bytes, width, interest: interestOf(file, name) };
  });
  return {
    launches,
    launchCount: events.length,
    ms: events.reduce((sum, { times }) => sum + times.ended - times.started, 0),
    buffers: await Promise.all(reads),
  };
}
