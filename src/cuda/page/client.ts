import { InternalError, WarploomError } from "../../ptx/diagnostics.ts";
import { ASSETS_FOLDER } from "../assets.ts";
import { CudaCompileError } from "../errors.ts";
import { compilerOf, type Job } from "../jobs.ts";
import type { CudaCompiler, CudaCompilerOptions, Task } from "../types.ts";
import type { JobReply, JobRequest } from "./protocol.ts";

/** Gives a worker one job at a time. clang cannot be interrupted, so stopping a job replaces the worker. */
class CompilerWorker {
  llvm: WebAssembly.Module | undefined;
  readonly #assets: string;
  readonly #disposal = new AbortController();
  #worker: Worker | undefined;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(assets: string) {
    this.#assets = assets;
  }

  run<T>(job: Job | undefined, task: Task): Promise<T> {
    const signal = AbortSignal.any([this.#disposal.signal, ...(task.signal ? [task.signal] : [])]);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#lastJob = this.#lastJob.then(() => this.#runNow<T>(job, task.onProgress, signal)).then(resolve, reject);
    });
  }

  dispose(): void {
    this.#disposal.abort(new WarploomError("the compiler was disposed"));
    this.#stop();
    this.llvm = undefined;
  }

  #runNow<T>(job: Job | undefined, onProgress: Task["onProgress"], signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    // Bundlers find a worker's script by this very spelling.
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const worker = this.#worker;
    const ended = new AbortController();
    return new Promise<T>((resolve, reject) => {
      const fail = (reason: unknown) => {
        this.#stop();
        reject(reason);
      };
      signal.addEventListener("abort", () => fail(signal.reason), { signal: ended.signal });
      worker.onerror = (event) => {
        event.preventDefault();
        fail(new CudaCompileError(`the compiler's worker failed: ${event.message ?? "it could not be loaded"}`));
      };
      worker.onmessage = ({ data }: MessageEvent<JobReply>) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("result" in data) resolve(data.result as T);
        else
          reject(data.diagnostics ? new CudaCompileError(data.error, data.diagnostics) : new InternalError(data.error));
      };
      worker.postMessage({ job, assets: this.#assets, llvm: this.llvm } satisfies JobRequest);
    }).finally(() => ended.abort());
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/**
 * Loads the built-in compiler, which runs off the main thread. A page downloads it once and keeps it in the browser's
 * cache. Node takes it from two optional packages, and rejects with the command that installs them if they are missing.
 */
export async function createCudaCompiler(options: CudaCompilerOptions = {}): Promise<CudaCompiler> {
  const folder = String(options.assets ?? ASSETS_FOLDER).replace(/\/?$/, "/");
  const worker = new CompilerWorker(new URL(folder, globalThis.document?.baseURI ?? location.href).href);
  const dispose = () => worker.dispose();
  try {
    worker.llvm = await worker.run(undefined, options);
  } catch (error) {
    dispose();
    throw error;
  }
  return compilerOf((job, task) => worker.run(job, task), dispose);
}
