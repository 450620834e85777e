import { startThread, type Thread, type WorkerScript } from "../../runtime/threads.ts";
import type { Assignment, Outcome } from "./protocol.ts";

const script: WorkerScript = {
  inPage: () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  inNode: ({ Worker }) =>
    new Worker(new URL("./worker.ts", import.meta.url), { type: "module", execArgv: [] } as object),
};

export const spawn = (
  onOutcome: (outcome: Outcome) => void,
  onError: (error: unknown) => void,
): Thread<Assignment> | undefined => startThread(script, onOutcome, onError);
