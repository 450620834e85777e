/** Joins the runtime to its two backends, each of which is fetched when a context first opens it. */
import { emulatorLimits } from "./emulator/limits.ts";
import type { EmulatorOptions } from "./emulator/options.ts";
import { MAX_ALLOCATION_BYTES } from "./ptx/addresses.ts";
import type { BackendFactory, BackendSettings } from "./runtime/backend.ts";
import { checkFunction, checkInteger, checkOptions, describe } from "./runtime/checks.ts";
import { Context } from "./runtime/context.ts";
import { DeviceError, UsageError } from "./runtime/errors.ts";
import { type Device, Platform } from "./runtime/platform.ts";
import { AdapterDevice, describeGpuDevice, findAdapters, whyNoAdapter } from "./webgpu/adapters.ts";

export interface ContextOptions {
  /**
   * `auto`, the default, takes the best WebGPU adapter and falls back to the emulator; `webgpu` never falls back. An
   * application's own `GPUDevice` is used with the limits and features that it has, and is never destroyed.
   */
  readonly device?: "auto" | "webgpu" | "emulator" | Device | GPUDevice;
  /** Keeps to WebGPU's default limits and no optional feature, as the weakest device would. */
  readonly baseline?: boolean;
  /** Computes `f32` in integer arithmetic, bit for bit as NVIDIA hardware does. Slow. */
  readonly exact?: boolean;
  /** `fast` computes doubles with pairs of floats: several times as fast, and good to 13 digits instead of 16. */
  readonly doubles?: "exact" | "fast";
  /** Uses the general form of every feature, even where a fast one is safe. For testing. */
  readonly generalForms?: boolean;
  /** Runs matrix instructions on the device's matrix units, if it offers the experimental extension for them. */
  readonly subgroupMatrices?: boolean;
  /** Recompiles hot kernels in the background for the scalar arguments that keep their value. On by default. */
  readonly specialize?: boolean;
  /** Makes `context.queue` a profiling queue, with device timestamps even under `baseline`. */
  readonly profiling?: boolean;
  /** Faults a thread after this many loop iterations, before a runaway kernel loses the device. */
  readonly loopBudget?: number;
  /** On WebGPU, faults a wait after this many rounds in which no thread makes progress: 1,024 by default. */
  readonly waitLimit?: number;
  /** Each thread's stack, for recursion and `alloca`. */
  readonly stackBytes?: number;
  /** The heap of device-side `malloc`: 8 MiB by default. */
  readonly heapBytes?: number;
  /** Room for one launch's `printf` output: 1 MiB by default. */
  readonly logBytes?: number;
  /** Receives `printf` text, before the launch's event settles. By default it goes to the console. */
  readonly onPrint?: (text: string) => void;
  /** Told why `auto` fell back to the emulator. By default the console gets a warning. */
  readonly onFallback?: (reason: string) => void;
  /** Told, once, of a failed command that nobody has awaited after a second. By default the console gets it. */
  readonly onUnhandledError?: (error: unknown) => void;
  readonly emulator?: EmulatorOptions;
}

const emulator: Device = {
  kind: "emulator",
  name: "PTX emulator",
  vendor: "warploom",
  isSoftware: true,
  limits: emulatorLimits,
  features: /* @__PURE__ */ new Set(),
};

/** The devices of this page or process. */
export const platform: Platform = /* @__PURE__ */ new Platform(async () => [...(await findAdapters()), emulator]);

function settingsFrom(options: ContextOptions): BackendSettings {
  const count = (
    name: "loopBudget" | "waitLimit" | "stackBytes" | "heapBytes" | "logBytes",
    maximum: number,
    minimum = 1,
  ): number | undefined =>
    options[name] === undefined ? undefined : checkInteger(name, options[name], minimum, maximum);
  const { doubles = "exact" } = options;
  if (doubles !== "exact" && doubles !== "fast")
    throw new UsageError(`doubles must be "exact" or "fast", not ${describe(doubles)}`);
  return {
    baseline: options.baseline ?? false,
    exact: options.exact ?? false,
    doubles,
    generalForms: options.generalForms ?? false,
    subgroupMatrices: options.subgroupMatrices ?? false,
    specialize: options.specialize ?? true,
    profiling: options.profiling ?? false,
    loopBudget: count("loopBudget", 2 ** 31),
    waitLimit: count("waitLimit", 2 ** 22, 64),
    stackBytes: count("stackBytes", 2 ** 19),
    heapBytes: count("heapBytes", MAX_ALLOCATION_BYTES, 1024) ?? 8 * 2 ** 20,
    logBytes: count("logBytes", 2 ** 26) ?? 2 ** 20,
  };
}

const printToConsole = (text: string): void => console.log(text.replace(/\n$/, ""));
const reportToConsole = (error: unknown): void =>
  console.error("warploom: a command failed, and nothing awaits it:", error);
const warnOfFallback = (reason: string): void => console.warn(`warploom: running on the CPU emulator, as ${reason}`);

/** Opens a device. Each context has a `GPUDevice` of its own, unless it is given one. */
export async function createContext(options: ContextOptions = {}): Promise<Context> {
  if ("limits" in checkOptions(options, '{ device: "emulator" }')) {
    throw new UsageError("createContext takes options; pass the device as { device }");
  }
  const choice = options.device ?? "auto";
  const onPrint = checkFunction("onPrint", options.onPrint ?? printToConsole);
  const onFallback = checkFunction("onFallback", options.onFallback ?? warnOfFallback);
  const onUnhandledError = checkFunction("onUnhandledError", options.onUnhandledError ?? reportToConsole);
  const settings = settingsFrom(options);
  const open = (device: Device, factory: BackendFactory): Promise<Context> =>
    Context.open(device, factory, settings, { onPrint, onUnhandledError });
  const openEmulator = (): Promise<Context> =>
    open(emulator, async (host) =>
      (await import("./emulator/backend.ts")).createEmulatorBackend(host, options.emulator ?? {}),
    );
  const openAdapter = async (device: Device): Promise<Context> => {
    if (!(device instanceof AdapterDevice)) throw new DeviceError(await whyNoAdapter());
    const { createWebGpuBackend } = await import("./webgpu/backend.ts");
    const gpuDevice = await device.request(settings);
    return open(device, (host) => createWebGpuBackend(host, gpuDevice, device));
  };

  if (choice === "emulator" || choice === emulator) return openEmulator();
  if (choice instanceof AdapterDevice) return openAdapter(choice);
  if (typeof choice === "object" && "createBuffer" in choice) {
    const { createWebGpuBackend } = await import("./webgpu/backend.ts");
    return open(await describeGpuDevice(choice), (host) => createWebGpuBackend(host, choice));
  }
  if (choice !== "auto" && choice !== "webgpu") {
    throw new UsageError(
      `device must be "auto", "webgpu", "emulator", one of platform.devices() or a GPUDevice, not ${describe(choice)}`,
    );
  }
  try {
    return await openAdapter((await platform.devices())[0]);
  } catch (error) {
    if (choice === "webgpu" || !(error instanceof DeviceError)) throw error;
    onFallback(error.message);
    return openEmulator();
  }
}
