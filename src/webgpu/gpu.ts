/** Dawn's instance stops working once it is garbage, so it is kept for good. */
let dawn: Promise<GPU | undefined> | undefined;
let experimentalDawn: Promise<GPU> | undefined;

/** Dawn's npm package, which is optional. The name is put together at run time to keep bundlers from following it. */
export async function importDawn(): Promise<{ create(flags: string[]): GPU; globals: object }> {
  const name = ["web", "gpu"].join("");
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

async function createDawn(...toggles: string[]): Promise<GPU> {
  const enabled = ["vulkan_enable_f16_on_nvidia", ...toggles];
  return (await importDawn()).create([
    "disable-dawn-features=timestamp_quantization",
    `enable-dawn-features=${enabled.join()}`,
  ]);
}

export const isNode = (): boolean => typeof process === "object" && typeof process.versions?.node === "string";

/** The browser's WebGPU or, in Node, Dawn if it is installed. */
export async function findGpu(): Promise<GPU | undefined> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!isNode()) return undefined;
  dawn ??= createDawn().catch(() => undefined);
  return dawn;
}

/** Dawn offers experimental features only from an instance that was made for them. A browser has a flag for that. */
export async function withExperiments(gpu: GPU): Promise<GPU> {
  if (gpu !== (await dawn)) return gpu;
  experimentalDawn ??= createDawn("allow_unsafe_apis");
  return experimentalDawn;
}
