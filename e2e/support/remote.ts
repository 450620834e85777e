import { type ChildProcess, fork, type SpawnOptions, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { type Adapter, adapterEnvironment, applyDawnBackend } from "./adapters.ts";
import { answer, type Envelope, type Handler } from "./handler.ts";

/** Another process or a browser page that answers requests, one at a time. Its crash rejects the request. */
export interface Remote<Request, Reply> {
  send(request: Request): Promise<Reply>;
  close(): Promise<void>;
}

export function unwrap<Reply>(envelope: Envelope<Reply>): Reply {
  if ("error" in envelope) throw new Error(envelope.error);
  return envelope.reply;
}

/** Rejects when the process has ended, with the last of what it wrote to standard error. */
export function whenEnded(child: ChildProcess, name: string): Promise<never> {
  let log = "";
  child.stderr?.on("data", (chunk: Buffer) => {
    log = (log + chunk).slice(-2000);
  });
  const ended = new Promise<never>((_, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) => reject(new Error(`${name} ended with ${signal ?? code}\n${log}`.trim())));
  });
  ended.catch(() => {});
  return ended;
}

export function withTimeLimit<T>(work: Promise<T>, seconds: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${seconds} s`)), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const WORKER_FLAG = "--worker";
const DENO_FLAGS = ["run", "--allow-all", "--no-config", "--unstable-webgpu"];

/** Starts this same program again, where `serveIfWorker` answers. Deno's WebGPU is wgpu, with naga. */
export function startWorker<Request, Reply>(adapter?: Adapter, inDeno = false): Remote<Request, Reply> {
  const env = { ...process.env, ...(adapter && adapterEnvironment(adapter)) };
  const options: SpawnOptions = { env, stdio: ["ignore", "inherit", "pipe", "ipc"] };
  const child = inDeno
    ? spawn(process.env.DENO_PATH ?? "deno", [...DENO_FLAGS, process.argv[1], WORKER_FLAG], options)
    : fork(process.argv[1], [WORKER_FLAG], options);
  const ended = whenEnded(child, "the worker");
  // A worker that is stuck in a kernel would never notice that its parent has gone.
  const kill = (): boolean => child.kill("SIGKILL");
  process.on("exit", kill);
  return {
    async send(request) {
      child.send(request as object);
      return unwrap(await Promise.race([new Promise<Envelope<Reply>>((done) => child.once("message", done)), ended]));
    },
    async close() {
      process.off("exit", kill);
      kill();
      await ended.catch(() => {});
    },
  };
}

/** In a process that `startWorker` started, answers requests and returns true. */
export function serveIfWorker<Request, Reply>(handler: Handler<Request, Reply>): boolean {
  if (process.argv[2] !== WORKER_FLAG) {
    process.setMaxListeners(0);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
    return false;
  }
  process.on("message", async (request) => {
    await applyDawnBackend();
    process.send?.(await answer(handler, request as Request, readFile));
  });
  process.on("disconnect", () => process.exit());
  return true;
}
