/** Workers that start and talk alike in a page and in Node. */

type NodeThreads = typeof import("node:worker_threads");

/** Node's `worker_threads`, reached in a way that bundlers for the browser leave alone. */
const nodeThreads = (): NodeThreads | undefined => globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** Bundlers find a script only where its address is spelt out in `new Worker`, so each script has its own two calls. */
export interface WorkerScript {
  inPage(): Worker;
  inNode(threads: NodeThreads): InstanceType<NodeThreads["Worker"]>;
}

export interface Thread<Message> {
  post(message: Message): void;
  /** Whether Node should stay running for it. At first it does not. */
  keepAlive(isNeeded: boolean): void;
  terminate(): void;
}

/** Undefined where there are no workers, or a content security policy forbids them. */
export function startThread<Message, Reply>(
  script: WorkerScript,
  onReply: (reply: Reply) => void,
  onError: (error: unknown) => void,
): Thread<Message> | undefined {
  try {
    const threads = nodeThreads();
    if (threads) {
      const worker = script.inNode(threads);
      worker.on("message", onReply).on("error", onError).unref();
      return {
        post: (message) => worker.postMessage(message),
        keepAlive: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      };
    }
    const worker = script.inPage();
    worker.onmessage = (event) => onReply(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      onError(event.message ?? "it could not be loaded");
    };
    return { post: (message) => worker.postMessage(message), keepAlive: () => {}, terminate: () => worker.terminate() };
  } catch {
    return undefined;
  }
}

/** In a worker, the way to the thread that started it. */
export const parentPort = (): MessagePort => (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
