import type { Target } from "../compiler/target.ts";
import type { BackendSettings, DeviceLimits } from "../runtime/backend.ts";
import { DeviceError } from "../runtime/errors.ts";
import type { Device } from "../runtime/platform.ts";
import { defaultLimits, deviceLimits, infoOf, isSoftware, type Limits, MATRIX_FEATURE } from "./abilities.ts";
import { findGpu, isNode, withExperiments } from "./gpu.ts";
import { probeTarget } from "./target.ts";

const USEFUL_FEATURES = [
  "subgroups",
  "subgroup-size-control",
  "timestamp-query",
  "shader-f16",
  "atomic-vec2u-min-max",
] as GPUFeatureName[];

class WebGpuDevice implements Device {
  readonly kind = "webgpu";
  readonly name: string;
  readonly vendor: string;
  readonly isSoftware: boolean;
  readonly limits: DeviceLimits;
  readonly features: ReadonlySet<string>;

  constructor(gpu: GPU | undefined, info: Partial<GPUAdapterInfo>, { limits, features }: GPUAdapter | GPUDevice) {
    this.vendor = info.vendor ?? "";
    this.name = info.description || `${this.vendor} ${info.architecture ?? ""}`.trim() || "WebGPU device";
    this.isSoftware = isSoftware(info);
    this.limits = deviceLimits(limits, info);
    this.features = new Set([...features, ...(gpu?.wgslLanguageFeatures ?? [])].sort());
  }
}

/** An adapter gives one device and is then spent, so this keeps the way to ask for it again. */
export class AdapterDevice extends WebGpuDevice {
  readonly #gpu: GPU;
  readonly #options: GPURequestAdapterOptions;
  readonly #targets = new Map<string, Target>();

  constructor(gpu: GPU, options: GPURequestAdapterOptions, adapter: GPUAdapter) {
    super(gpu, adapter.info, adapter);
    this.#gpu = gpu;
    this.#options = options;
  }

  async request({ baseline, profiling, subgroupMatrices }: BackendSettings): Promise<GPUDevice> {
    const gpu = subgroupMatrices ? await withExperiments(this.#gpu) : this.#gpu;
    const adapter = await gpu.requestAdapter(this.#options);
    if (!adapter) throw new DeviceError(`the adapter ${this.name} is no longer available`);
    const wanted = baseline
      ? USEFUL_FEATURES.filter((name) => profiling && name === "timestamp-query")
      : [...USEFUL_FEATURES, ...(subgroupMatrices ? [MATRIX_FEATURE as GPUFeatureName] : [])];
    const names = baseline ? [] : (Object.keys(defaultLimits) as (keyof Limits)[]);
    try {
      return await adapter.requestDevice({
        label: "warploom",
        requiredFeatures: wanted.filter((name) => adapter.features.has(name)),
        requiredLimits: Object.fromEntries(
          names.filter((name) => adapter.limits[name]).map((name) => [name, adapter.limits[name]]),
        ),
      });
    } catch (cause) {
      throw new DeviceError(`the adapter ${this.name} gave no device: ${(cause as Error).message}`, { cause });
    }
  }

  /** Probes only the first of its devices, unless the same request has come to give another GPU. */
  async targetOf(device: GPUDevice, baseline: boolean): Promise<Target> {
    const { vendor, architecture, description } = infoOf(device);
    const key = [baseline, device.features.has(MATRIX_FEATURE), vendor, architecture, description].join();
    const target = this.#targets.get(key) ?? (await probeTarget(device, baseline));
    this.#targets.set(key, target);
    return target;
  }
}

/** WebGPU cannot list adapters; it can be asked for the fastest and for the most frugal. */
async function adaptersAt(gpu: GPU, level: Pick<GPURequestAdapterOptions, "featureLevel">): Promise<AdapterDevice[]> {
  const devices: AdapterDevice[] = [];
  for (const powerPreference of ["high-performance", "low-power"] as const) {
    const options = { ...level, powerPreference };
    const adapter = await gpu.requestAdapter(options).catch(() => null);
    if (!adapter) break;
    const device = new AdapterDevice(gpu, options, adapter);
    if (!devices.some(({ name }) => name === device.name)) devices.push(device);
  }
  return devices;
}

/** A device with OpenGL ES or Direct3D 11 alone answers only when asked for compatibility mode. */
export async function findAdapters(): Promise<AdapterDevice[]> {
  const gpu = await findGpu();
  if (!gpu) return [];
  const core = await adaptersAt(gpu, {});
  return core.length > 0 ? core : adaptersAt(gpu, { featureLevel: "compatibility" });
}

export async function whyNoAdapter(): Promise<string> {
  if (await findGpu()) return "WebGPU found no adapter";
  return isNode()
    ? 'WebGPU in Node needs Dawn, which could not be loaded; run "npm install webgpu"'
    : "this browser has no WebGPU, or the page is not served over HTTPS";
}

export const describeGpuDevice = async (device: GPUDevice): Promise<Device> =>
  new WebGpuDevice(await findGpu(), infoOf(device), device);
