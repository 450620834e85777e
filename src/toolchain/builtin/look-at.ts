import type * as Crypto from "node:crypto";
import type * as Fs from "node:fs";
import type { FindFile } from "../../cuda/run-tool.ts";

/** Changes when what lies at a path does. */
export type Fingerprint = "nothing" | "folder" | `file ${string}`;

/** What the compiler finds at a path on disk. Threads are given this function as text, so it imports nothing. */
export function lookAt(
  { fs, crypto }: { fs: typeof Fs; crypto: typeof Crypto },
  path: string,
): { found: ReturnType<FindFile>; fingerprint: Fingerprint } {
  try {
    if (fs.statSync(path).isDirectory()) return { found: "folder", fingerprint: "folder" };
    const found = fs.readFileSync(path);
    return { found, fingerprint: `file ${crypto.createHash("sha256").update(found).digest("hex")}` };
  } catch {
    return { found: undefined, fingerprint: "nothing" };
  }
}
