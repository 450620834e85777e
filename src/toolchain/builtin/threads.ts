import { once } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { type Files, runTool, type ToolCommand, type ToolResult } from "../../cuda/run-tool.ts";
import { SYSTEM_ROOT } from "../../cuda/target.ts";
import { WarploomError } from "../../ptx/diagnostics.ts";
import { isCheckout, packageFolder } from "../package-folder.ts";
import { type Fingerprint, lookAt } from "./look-at.ts";

export interface ThreadResult extends ToolResult {
  /** What lay at each path that the tool looked at on disk. */
  readonly consulted: Record<string, Fingerprint>;
}

// Text, because a thread can load no TypeScript, and this module also runs unbuilt and from within bundles.
const THREAD_PROGRAM = `
import * as crypto from "node:crypto";
import * as fs from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
const shim = await import(workerData.shim);
const runTool = ${runTool};
const lookAt = ${lookAt};
parentPort.on("message", ({ args, files, readsDisk }) => {
  const consulted = {};
  const seen = new Map();
  function findOnDisk(path) {
    if (!readsDisk || path.startsWith("${SYSTEM_ROOT}/")) return undefined;
    const native = process.platform === "win32" ? path.slice(1) : path;
    if (!seen.has(native)) seen.set(native, lookAt({ fs, crypto }, native));
    const { found, fingerprint } = seen.get(native);
    consulted[native] = fingerprint;
    return found;
  }
  const command = { args, files: new Map([...workerData.resident, ...files]) };
  const result = runTool(shim, workerData.llvm, command, findOnDisk);
  parentPort.postMessage({ ...result, consulted }, [result.output.buffer]);
});`;

/** clang recurses deeply on long expressions and templates. */
const STACK_MEGABYTES = 64;
/** Each thread's clang takes some hundreds of megabytes. */
const MOST_THREADS = 8;

/** The built package has its own copy of the shim. */
function shimUrl(): string {
  const path = isCheckout()
    ? createRequire(import.meta.url).resolve("@bjorn3/browser_wasi_shim")
    : join(packageFolder(), "dist", "wasi-shim.js");
  return pathToFileURL(path).href;
}

/** Runs tools side by side, one on each core. Idle threads do not keep the process alive. */
export class ToolThreads {
  readonly #llvm: WebAssembly.Module;
  readonly #resident: Files;
  readonly #threads = new Set<Worker>();
  readonly #idle: Worker[] = [];
  readonly #waiting: (() => void)[] = [];

  /** Every command sees the `resident` files, which each thread receives once. */
  constructor(llvm: WebAssembly.Module, resident: Files) {
    this.#llvm = llvm;
    this.#resident = resident;
  }

  async run(command: ToolCommand & { readonly readsDisk?: boolean }, signal?: AbortSignal): Promise<ThreadResult> {
    while (this.#idle.length === 0 && this.#threads.size >= Math.min(availableParallelism(), MOST_THREADS)) {
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    try {
      signal?.throwIfAborted();
      return await this.#runOn(this.#idle.pop() ?? this.#start(), command, signal);
    } finally {
      this.#waiting.shift()?.();
    }
  }

  dispose(): void {
    for (const thread of this.#threads) this.#stop(thread);
  }

  async #runOn(thread: Worker, command: ToolCommand, signal?: AbortSignal): Promise<ThreadResult> {
    const ended = new AbortController();
    const options = { signal: AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]) };
    const stopped = once(thread, "exit", options).then(() =>
      Promise.reject(new WarploomError("the compiler was disposed")),
    );
    try {
      thread.ref();
      thread.postMessage(command);
      const [result] = await Promise.race([once(thread, "message", options), stopped]);
      thread.unref();
      this.#idle.push(thread);
      return result;
    } catch (error) {
      this.#stop(thread);
      signal?.throwIfAborted();
      throw error;
    } finally {
      ended.abort();
    }
  }

  #start(): Worker {
    const thread = new Worker(new URL(`data:text/javascript,${encodeURIComponent(THREAD_PROGRAM)}`), {
      workerData: { llvm: this.#llvm, resident: this.#resident, shim: shimUrl() },
      resourceLimits: { stackSizeMb: STACK_MEGABYTES },
      execArgv: [],
    });
    this.#threads.add(thread);
    return thread;
  }

  #stop(thread: Worker): void {
    this.#threads.delete(thread);
    if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    void thread.terminate();
  }
}
