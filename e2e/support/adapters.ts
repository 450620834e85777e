import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { chromiumPath } from "./chromium.ts";

/** `gpu` is whatever the system's own drivers offer. */
export const adapters = ["swiftshader", "lavapipe", "gpu"] as const;
export type Adapter = (typeof adapters)[number];

function swiftShaderManifest(): string {
  // Distributions put a launcher on PATH and the browser's own files elsewhere.
  const folders = [dirname(realpathSync(chromiumPath())), "/usr/lib/chromium", "/usr/lib64/chromium-browser"];
  const manifest = folders.map((folder) => join(folder, "vk_swiftshader_icd.json")).find(existsSync);
  if (!manifest) throw new Error("SwiftShader was not found. Point VK_ICD_FILENAMES at vk_swiftshader_icd.json.");
  return manifest;
}

function lavapipeManifest(): string {
  const prefix = process.env.LAVAPIPE_PREFIX ?? "/opt/lavapipe";
  const manifest = join(prefix, `share/vulkan/icd.d/lvp_icd.${process.arch === "arm64" ? "aarch64" : "x86_64"}.json`);
  if (existsSync(manifest)) return manifest;
  throw new Error(
    `lavapipe was not found in ${prefix}. Install it with \`micromamba create -p DIR -c conda-forge mesa-lavapipe\` and set LAVAPIPE_PREFIX=DIR.`,
  );
}

/** The environment variables under which Dawn and Firefox see only this adapter. */
export function adapterEnvironment(adapter: Adapter): Record<string, string> {
  if (adapter === "gpu") return {};
  const manifest = adapter === "lavapipe" ? lavapipeManifest() : swiftShaderManifest();
  // A machine with no GPU seldom has the Vulkan loader, and Chromium keeps one beside SwiftShader.
  const libraries = [process.env.LD_LIBRARY_PATH, dirname(swiftShaderManifest())].filter(Boolean).join(delimiter);
  return { VK_ICD_FILENAMES: manifest, VK_DRIVER_FILES: manifest, LD_LIBRARY_PATH: libraries };
}

function systemHasAdapter(): boolean {
  const probe = "const gpu = (await import('webgpu')).create([]); process.exit((await gpu.requestAdapter()) ? 0 : 1)";
  return spawnSync(process.execPath, ["--input-type=module", "--eval", probe]).status === 0;
}

/** The adapter named by WARPLOOM_ADAPTER, else the system's, else the SwiftShader that comes with Chromium. */
export function defaultAdapter(): Adapter {
  const name = process.env.WARPLOOM_ADAPTER;
  if (!name) return systemHasAdapter() ? "gpu" : "swiftshader";
  const adapter = adapters.find((known) => known === name);
  if (!adapter) throw new Error(`WARPLOOM_ADAPTER is "${name}"; it must be one of ${adapters.join(", ")}.`);
  return adapter;
}
