/** Dawn's instance stops working once it is garbage, so it is kept for good. */
let dawn: Promise<GPU | undefined> | undefined;

/** Dawn's npm package, which is optional. The name is put together at run time to keep bundlers from following it. */
export async function importDawn(): Promise<{ create(flags: string[]): GPU; globals: object }> {
  const name = ["web", "gpu"].join("");
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

export const isNode = (): boolean => typeof process === "object" && typeof process.versions?.node === "string";

/** The browser's WebGPU or, in Node, Dawn if it is installed. */
export async function findGpu(): Promise<GPU | undefined> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!isNode()) return undefined;
  dawn ??= importDawn().then(
    ({ create }) =>
      create(["disable-dawn-features=timestamp_quantization", "enable-dawn-features=vulkan_enable_f16_on_nvidia"]),
    () => undefined,
  );
  return dawn;
}
