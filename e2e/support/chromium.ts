import type { LaunchOptions } from "playwright-core";
import { findChromium } from "../../scripts/find-chromium.mjs";

const adapterFlags = {
  swiftshader: ["--use-webgpu-adapter=swiftshader", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  gpu: [
    "--ignore-gpu-blocklist",
    "--enable-webgpu-developer-features",
    ...(process.platform === "linux" ? ["--use-angle=vulkan", "--disable-vulkan-surface"] : []),
  ],
};

export function chromiumPath(): string {
  const path = findChromium();
  if (!path) throw new Error("Chromium was not found. Set CHROMIUM_PATH, or run `npm test`, which installs it.");
  return path;
}

/** How to start headless Chromium with WebGPU on an adapter. */
export function chromiumOptions(adapter: keyof typeof adapterFlags): LaunchOptions {
  return {
    executablePath: chromiumPath(),
    args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", ...adapterFlags[adapter]],
  };
}
