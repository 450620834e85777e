import type { ServerResponse } from "node:http";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Connect } from "vite";
import { ASSETS_FOLDER, MANIFEST_NAME, STILL_BUILDING } from "../cuda/assets.ts";
import type { CompilerProgress, Task } from "../cuda/types.ts";
import type { MakeFile } from "../toolchain/builtin/site-files.ts";
import { showingProgress } from "../toolchain/progress.ts";

/** How long a request waits for a file before it is answered with the progress. */
const PATIENCE_MS = 1000;

const types: Record<string, string> = { ".json": "application/json", ".txt": "text/plain; charset=utf-8" };

const listFiles = async (task: Task) => (await import("../toolchain/builtin/site-files.ts")).siteFiles(task);

/** Every file of the compiler, by its path in a built site. */
export function compilerFiles(): Promise<Map<string, Uint8Array>> {
  return showingProgress(async (onProgress) => {
    const files = new Map<string, Uint8Array>();
    for (const [name, make] of await listFiles({ onProgress }))
      files.set(`${ASSETS_FOLDER}/${name}`, await make({ onProgress }));
    return files;
  });
}

/** Serves the compiler's files from the dev server. Nothing is installed or built until a page asks for it. */
export function compilerMiddleware(): Connect.NextHandleFunction {
  let files = new Map<string, MakeFile>();
  const underWay = new Map<string, Promise<Uint8Array | undefined>>();
  let progress: CompilerProgress = { step: "Preparing the compiler", done: 0, total: 1 };

  const make = (name: string) =>
    showingProgress(async (show) => {
      const task: Task = {
        onProgress(latest) {
          progress = latest;
          show(latest);
        },
      };
      // A page may have had its manifest from an earlier run of the server.
      if (name === MANIFEST_NAME || files.size === 0) files = await listFiles(task);
      return files.get(name)?.(task);
    });

  async function serve(name: string, response: ServerResponse): Promise<void> {
    const making = underWay.get(name) ?? make(name);
    underWay.set(name, making);
    const isSettled = await Promise.race([
      making.then(
        () => true,
        () => true,
      ),
      setTimeout(PATIENCE_MS, false),
    ]);
    if (!isSettled) return void response.writeHead(STILL_BUILDING).end(JSON.stringify(progress));
    underWay.delete(name);
    const bytes = await making;
    if (!bytes) return void response.writeHead(404).end();
    const type = types[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
  }

  return ({ url = "" }, response) => {
    serve(url.slice(1), response).catch((error) => response.writeHead(500).end(error.message));
  };
}
