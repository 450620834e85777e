import { type Assignment, nodeThreads, type Outcome } from "./protocol.ts";

export interface Thread {
  post(assignment: Assignment): void;
  /** Whether Node should stay running for it. */
  keepAlive(isNeeded: boolean): void;
  terminate(): void;
}

type Listener<T> = (value: T) => void;

function spawnInBrowser(onOutcome: Listener<Outcome>, onError: Listener<unknown>): Thread {
  // Bundlers find a worker's script by this very spelling.
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = (event) => onOutcome(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    onError(event.message ?? "it could not be loaded");
  };
  return {
    post: (assignment) => worker.postMessage(assignment),
    keepAlive: () => {},
    terminate: () => worker.terminate(),
  };
}

function spawnInNode(
  threads: NonNullable<ReturnType<typeof nodeThreads>>,
  onOutcome: Listener<Outcome>,
  onError: Listener<unknown>,
): Thread {
  const { Worker } = threads;
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", execArgv: [] } as object);
  worker.on("message", onOutcome).on("error", onError).unref();
  return {
    post: (assignment) => worker.postMessage(assignment),
    keepAlive: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** Undefined where there are no workers, or a content security policy forbids them. */
export function spawn(onOutcome: Listener<Outcome>, onError: Listener<unknown>): Thread | undefined {
  try {
    const threads = nodeThreads();
    return threads ? spawnInNode(threads, onOutcome, onError) : spawnInBrowser(onOutcome, onError);
  } catch {
    return undefined;
  }
}
