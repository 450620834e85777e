import { type Asset, type AssetManifest, MANIFEST_NAME, MANIFEST_VERSION, STILL_BUILDING } from "../assets.ts";
import { CudaCompileError } from "../errors.ts";
import type { Task } from "../types.ts";
import { Store } from "./store.ts";

const titles: Record<Asset, string> = {
  llvm: "the compiler",
  headers: "the headers",
  c: "the C library",
  "c++": "the C++ library",
};

/** Room for two releases' files. */
const store = new Store("compiler", 8);

function notServed(url: URL, cause: unknown): CudaCompileError {
  return new CudaCompileError(
    `cannot load the compiler from ${url} (${cause instanceof Error ? cause.message : cause}). ` +
      "Serve its files with the Vite plugin's `serveCompiler` or with `warploom copy-compiler`, " +
      "and give their folder as `assets` if it is elsewhere.",
  );
}

async function request(url: URL, onProgress: Task["onProgress"]): Promise<Response> {
  const response = await fetch(url, { cache: "no-cache" });
  if (response.status === STILL_BUILDING) {
    const progress = await response.json();
    onProgress?.(progress);
    return request(url, onProgress);
  }
  if (response.status === 500) throw new Error(await response.text());
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

export async function downloadManifest(folder: string, onProgress: Task["onProgress"]): Promise<AssetManifest> {
  const url = new URL(MANIFEST_NAME, folder);
  try {
    const manifest: AssetManifest = await (await request(url, onProgress)).json();
    if (manifest.version !== MANIFEST_VERSION) throw new Error("the files are another release's");
    return manifest;
  } catch (error) {
    throw notServed(url, error);
  }
}

async function fetchWithProgress(
  url: URL,
  step: string,
  onProgress: Task["onProgress"],
): Promise<Uint8Array<ArrayBuffer>> {
  const response = await request(url, onProgress);
  const length = Number(response.headers.get("content-length"));
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      done += chunk.length;
      onProgress?.({ step, done, total: Math.max(done, length) });
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}

/** An asset's contents, from the browser's cache if they were downloaded before. */
export async function download(
  folder: string,
  manifest: AssetManifest,
  asset: Asset,
  onProgress: Task["onProgress"],
): Promise<Uint8Array<ArrayBuffer>> {
  const url = new URL(manifest.files[asset], folder);
  try {
    const kept = await store.get(manifest.files[asset]);
    const compressed = kept ?? (await fetchWithProgress(url, `Downloading ${titles[asset]}`, onProgress));
    const contents = await new Response(
      new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip")),
    ).arrayBuffer();
    // Only now is it known to be whole.
    if (!kept) await store.put(manifest.files[asset], compressed);
    return new Uint8Array(contents);
  } catch (error) {
    throw notServed(url, error);
  }
}
