/** Starts the worker that runs a program's host code. */
import { UsageError } from "../runtime/errors.ts";
import { type Batch, builtinModule, type Start } from "./protocol.ts";

export interface HostThread {
  reply(value: unknown, transfer: ArrayBuffer[]): void;
  terminate(): void;
}

interface Listeners {
  onBatch(batch: Batch): void;
  onError(error: unknown): void;
}

function spawnInBrowser(start: Start, { onBatch, onError }: Listeners): HostThread {
  if (!("Suspending" in WebAssembly)) {
    throw new UsageError(
      "this browser cannot run whole programs, as its WebAssembly cannot wait for a promise (JSPI); " +
        "use Chrome 137, Firefox 153, Safari 27 or later",
    );
  }
  // Bundlers find a worker's script by this very spelling.
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = (event) => onBatch(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    onError(new UsageError(`the program's worker failed: ${event.message ?? "its script could not be loaded"}`));
  };
  worker.postMessage(start);
  return { reply: (value, transfer) => worker.postMessage(value, transfer), terminate: () => worker.terminate() };
}

function spawnInNode(start: Start, { onBatch, onError }: Listeners): HostThread {
  const { Worker, MessageChannel } = builtinModule("node:worker_threads");
  const { port1, port2 } = new MessageChannel();
  const bell = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL("./worker.ts", import.meta.url), {
    type: "module",
    execArgv: [],
    // WebAssembly's calls use the thread's own stack, and the default would end recursions that native programs survive.
    resourceLimits: { stackSizeMb: 64 },
  } as object);
  worker.on("message", onBatch).on("error", onError);
  worker.postMessage({ ...start, blocking: { port: port2, bell } }, [port2]);
  return {
    reply(value, transfer) {
      port1.postMessage(value, transfer);
      Atomics.store(bell, 0, 1);
      Atomics.notify(bell, 0);
    },
    terminate: () => void worker.terminate(),
  };
}

export const spawn = (start: Start, listeners: Listeners): HostThread =>
  builtinModule("node:worker_threads") ? spawnInNode(start, listeners) : spawnInBrowser(start, listeners);
