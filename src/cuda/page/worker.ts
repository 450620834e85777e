/** The compiler's worker in a page. */
import * as shim from "@bjorn3/browser_wasi_shim";
import { carryOut } from "../driver.ts";
import { CudaCompileError } from "../errors.ts";
import { unpack } from "../pack.ts";
import type { Library, Platform } from "../platform.ts";
import { type Files, runTool } from "../run-tool.ts";
import type { Task } from "../types.ts";
import { GIVEN_FOLDER, givenFiles, resolvePath } from "../user-files.ts";
import { download, downloadManifest } from "./download.ts";
import type { JobReply, JobRequest } from "./protocol.ts";
import { Store } from "./store.ts";

/** Each precompiled header has 5 to 15 MB, and a program uses up to four. */
const precompiled = new Store("precompiled", 16);
const KEPT_IN_MEMORY = 8;
const recent = new Map<string, Uint8Array>();

/** Where the browser has no cache, as on a page without HTTPS, the last few are still remembered. */
async function cached(key: string, make: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const kept = recent.get(key) ?? (await precompiled.get(key));
  const bytes = kept ?? (await make());
  if (!kept) await precompiled.put(key, bytes);
  recent.delete(key);
  recent.set(key, bytes);
  for (const old of [...recent.keys()].slice(0, -KEPT_IN_MEMORY)) recent.delete(old);
  return bytes;
}

async function load({ assets, llvm: compiled }: JobRequest, onProgress: Task["onProgress"]) {
  const manifest = await downloadManifest(assets, onProgress);
  const llvm = compiled ?? (await WebAssembly.compile(await download(assets, manifest, "llvm", onProgress)));
  const headers = unpack(await download(assets, manifest, "headers", onProgress));
  return { manifest, llvm, headers, libraries: new Map<Library, Files>() };
}

let loaded: Awaited<ReturnType<typeof load>> | undefined;

async function serve(request: JobRequest, onProgress: Task["onProgress"]): Promise<unknown> {
  loaded ??= await load(request, onProgress);
  const { manifest, llvm, headers, libraries } = loaded;
  const { job, assets } = request;
  if (!job) return llvm;
  const given = givenFiles(job.files);
  const runWith =
    (more: Files): Platform["run"] =>
    async ({ args, files }) =>
      runTool(shim, llvm, { args, files: new Map([...headers, ...more, ...files]) });
  const platform: Platform = {
    run: runWith(given),
    runOnSystemFiles: runWith(new Map()),
    workingFolder: GIVEN_FOLDER,
    read: async (path) => given.get(resolvePath(GIVEN_FOLDER, path)),
    hasSystemHeader: (path) => headers.has(path),
    cached: (key, make) => cached(`${manifest.files.llvm} ${manifest.files.headers} ${key}`, make),
    async library(name) {
      const objects = libraries.get(name) ?? unpack(await download(assets, manifest, name, onProgress));
      libraries.set(name, objects);
      return objects;
    },
    onProgress,
  };
  return carryOut(platform, job);
}

const reply = (message: JobReply) => postMessage(message);

// The page sends one job at a time.
self.onmessage = async ({ data: request }: MessageEvent<JobRequest>) => {
  try {
    reply({ result: await serve(request, (progress) => reply({ progress })) });
  } catch (error) {
    reply(
      error instanceof CudaCompileError
        ? { error: error.message, diagnostics: error.diagnostics }
        : { error: String(error) },
    );
  }
};
