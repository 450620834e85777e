/** Changes a launch file as its kernels change, keeping all that still applies. */
import type { ArgumentSpec, LaunchFile, LaunchSpec } from "warploom/launch";
import { isCalled, titleOf } from "../../code/kernels.ts";
import { type Buffers, guessArgument, guessLaunch, guessShape, launchNameOf } from "./guess.ts";
import { type KernelOutline, takesBuffer } from "./outline.ts";

/** A launch with its arguments that are yet to be guessed left out. */
interface Plan {
  readonly kernel?: KernelOutline;
  readonly launch?: Omit<LaunchSpec, "args"> & { readonly args?: readonly (ArgumentSpec | undefined)[] };
}

const mentions = (part: unknown, buffer: string): boolean =>
  [`${JSON.stringify(buffer)}`, `${JSON.stringify(buffer).slice(0, -1)}+`].some((text) =>
    JSON.stringify(part, (key, value) => (key === "kernel" || key === "type" ? undefined : value)).includes(text),
  );

/** Buffers that only the old launches used go first, so that the new ones can have their names. */
function carryOut(file: LaunchFile, plans: readonly Plan[], all: readonly KernelOutline[]): LaunchFile {
  const users = [plans.map(({ launch }) => launch), Object.values(file.buffers ?? {}), file.symbols];
  const isLeftOver = (name: string): boolean => mentions(file.launches, name) && !mentions(users, name);
  const buffers: Buffers = new Map(Object.entries(file.buffers ?? {}).filter(([name]) => !isLeftOver(name)));
  const launches = plans.map(({ kernel, launch }): LaunchSpec => {
    if (!kernel) return launch as LaunchSpec;
    if (!launch) return guessLaunch(kernel, all, buffers);
    const args = kernel.parameters.map((_, at) => launch.args?.[at] ?? guessArgument(kernel, at, buffers));
    return { ...launch, args: args.length > 0 || launch.args ? args : undefined };
  });
  const check = file.check && Object.fromEntries(Object.entries(file.check).filter(([name]) => buffers.has(name)));
  return { ...file, buffers: buffers.size > 0 ? Object.fromEntries(buffers) : undefined, launches, check };
}

/** Puts a guessed launch of `kernel` at `index`, or with no kernel removes the launch that is there. */
export function replaceLaunch(
  file: LaunchFile,
  index: number,
  kernel: KernelOutline | undefined,
  all: readonly KernelOutline[],
): LaunchFile {
  const plans: Plan[] = file.launches.map((launch) => ({ launch }));
  return carryOut(file, plans.toSpliced(index, 1, ...(kernel ? [{ kernel }] : [])), all);
}

const typesOf = ({ parameters }: KernelOutline): string[] => parameters.map(({ cppType, type }) => cppType ?? type);

/** An argument goes with its parameter's name, or else with its position, for as long as the type stays. */
function keptArguments(args: readonly ArgumentSpec[], kernel: KernelOutline, before: KernelOutline | undefined) {
  const { parameters, names } = kernel;
  if (!before || args.length !== before.parameters.length) {
    if (args.length === parameters.length) return args;
    return parameters.map((parameter, at) =>
      takesBuffer(parameter) === (args[at]?.buffer !== undefined) ? args[at] : undefined,
    );
  }
  const [types, oldTypes] = [kernel, before].map((each) => typesOf(each).map((type) => type.replace(" const", "")));
  return parameters.map((_, at) => {
    const isRenamed = args.length === parameters.length && !names.includes(before.names[at]);
    const from = before.names.includes(names[at]) ? before.names.indexOf(names[at]) : isRenamed ? at : -1;
    return oldTypes[from] === types[at] ? args[from] : undefined;
  });
}

function refit(
  launch: LaunchSpec,
  kernel: KernelOutline,
  before: KernelOutline | undefined,
  all: readonly KernelOutline[],
): Plan {
  if (before && before.dimensions < kernel.dimensions && launch.block.length + launch.grid.length === 2)
    return { kernel };
  const threads = launch.block.reduce((a, b) => a * b);
  const guess = guessShape({ ...kernel, requiredBlock: [threads, 1, 1] });
  const name = isCalled(kernel, launch.kernel) ? launch.kernel : launchNameOf(kernel, all);
  const args = launch.args && keptArguments(launch.args, kernel, before);
  return { kernel, launch: { ...launch, kernel: name, shared: launch.shared ?? guess.shared, args } };
}

/** `before` are the kernels that the file was last fitted to, if that is known. */
export function fitLaunches(
  file: LaunchFile,
  kernels: readonly KernelOutline[],
  before: readonly KernelOutline[] = [],
): LaunchFile {
  const isLaunched = (kernel: KernelOutline): boolean => file.launches.some((each) => isCalled(kernel, each.kernel));
  const newcomers = kernels.filter((kernel) => !isLaunched(kernel) && !before.some(({ name }) => name === kernel.name));
  const plans = file.launches.flatMap((launch): Plan[] => {
    const old = before.find((each) => isCalled(each, launch.kernel));
    const isRenamed = (other: KernelOutline): boolean =>
      old !== undefined &&
      (titleOf(other) === titleOf(old) || `${typesOf(other)} ${other.names}` === `${typesOf(old)} ${old.names}`);
    const kernel = kernels.find((each) => isCalled(each, launch.kernel)) ?? newcomers.find(isRenamed);
    return kernel ? [refit(launch, kernel, old, kernels)] : [];
  });
  return carryOut(file, plans.length > 0 ? plans : [{ kernel: newcomers[0] ?? kernels[0] }], kernels);
}
