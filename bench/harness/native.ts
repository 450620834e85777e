import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { whenEnded } from "../../e2e/support/remote.ts";

/** A launch file running on the CUDA driver. */
export interface NativeCase {
  /** Holds the checked buffers once `device` has settled. */
  readonly folder: string;
  readonly device: Promise<string>;
  time(): Promise<number>;
  close(): void;
}

export function startNative(launchFile: string): NativeCase {
  const folder = mkdtempSync(join(tmpdir(), "warploom-bench-"));
  const child = spawn(process.env.PYTHON ?? "python3", ["bench/native/cuda_oracle.py", "serve", launchFile, folder]);
  const ended = whenEnded(child, "cuda_oracle.py");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextReply = async (): Promise<{ device: string; ms: number }> => {
    const line = await Promise.race([lines.next(), ended]);
    return line.done ? ended : JSON.parse(line.value);
  };
  const close = (): void => {
    process.off("exit", close);
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", close);
  return {
    folder,
    device: nextReply().then(({ device }) => device),
    async time() {
      child.stdin.write("\n");
      return (await nextReply()).ms;
    },
    close,
  };
}
