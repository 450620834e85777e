import type * as Crypto from "node:crypto";
import type * as Fs from "node:fs";
import type { Found } from "../../cuda/run-tool.ts";

/** Changes when what lies at a path does. */
export type Fingerprint = "nothing" | `folder ${string}` | `file ${string}`;

/** What the compiler finds at a path on disk. Threads are given this function as text, so it imports nothing. */
export function lookAt(
  { fs, crypto }: { fs: typeof Fs; crypto: typeof Crypto },
  path: string,
): { found: Found | undefined; fingerprint: Fingerprint } {
  try {
    const realPath = fs.realpathSync.native(path);
    if (fs.statSync(realPath).isDirectory())
      return { found: { contents: "folder", realPath }, fingerprint: `folder ${realPath}` };
    const contents = fs.readFileSync(realPath);
    const hash = crypto.createHash("sha256").update(contents).digest("hex");
    return { found: { contents, realPath }, fingerprint: `file ${hash} ${realPath}` };
  } catch {
    return { found: undefined, fingerprint: "nothing" };
  }
}
