import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { importDawn } from "../../src/webgpu/gpu.ts";
import { chromiumPath } from "./chromium.ts";

/** `gpu` is whatever the system's own drivers offer, and `opengles` is Mesa's llvmpipe in compatibility mode. */
export const adapters = ["swiftshader", "lavapipe", "opengles", "gpu"] as const;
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

/** The environment variables under which Dawn, Deno and Firefox see only this adapter. */
export function adapterEnvironment(adapter: Adapter): Record<string, string> {
  if (adapter === "gpu") return {};
  if (adapter === "opengles")
    return { DAWN_BACKEND: "opengles", EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "true" };
  const manifest = adapter === "lavapipe" ? lavapipeManifest() : swiftShaderManifest();
  // A machine with no GPU seldom has the Vulkan loader, and Chromium keeps one beside SwiftShader.
  const libraries = [process.env.LD_LIBRARY_PATH, dirname(swiftShaderManifest())].filter(Boolean).join(delimiter);
  return { VK_ICD_FILENAMES: manifest, VK_DRIVER_FILES: manifest, LD_LIBRARY_PATH: libraries };
}

/** Dawn takes its backend as a flag, so a process under `adapterEnvironment` passes that on before it makes a context. */
export async function applyDawnBackend(): Promise<void> {
  const backend = process.env.DAWN_BACKEND;
  if (!backend || globalThis.navigator?.gpu) return;
  const gpu = (await importDawn()).create([`backend=${backend}`]);
  Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });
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
