import { mkdtemp, rm, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { basename, join, sep } from "node:path";
import { json } from "node:stream/consumers";
import type { Plugin } from "vite";
import { CudaCompileError } from "../cuda/errors.ts";
import { compileCuda } from "../toolchain/compile.ts";
import { findCompiler } from "../toolchain/compilers.ts";

const ROUTE = "/__warploom/compile";
const SOURCE_NAME = "kernel.cu";
const MAX_BODY_BYTES = 2 ** 20;

type Reply = readonly [status: number, body: object];

const refusal = (status: number, log: string): Reply => [status, { diagnostics: [], log }];

/** A compiler reads any file that its input includes, so no other machine, site or rebound name may reach it. */
function isFromOwnPage({ socket, headers, method }: IncomingMessage): boolean {
  const { host = "", origin } = headers;
  return (
    /^(::1|(::ffff:)?127(\.\d+){3})$/.test(socket.remoteAddress ?? "") &&
    /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(host) &&
    (origin === undefined ? method === "GET" : origin.replace(/^https?:\/\//, "") === host)
  );
}

async function compile(source: string): Promise<Reply> {
  const folder = await mkdtemp(join(tmpdir(), "warploom-"));
  try {
    await writeFile(join(folder, SOURCE_NAME), source);
    return [200, { ptx: (await compileCuda(join(folder, SOURCE_NAME))).ptx }];
  } catch (error) {
    if (!(error instanceof CudaCompileError)) throw error;
    const diagnostics = error.diagnostics
      .filter(({ file }) => basename(file) === SOURCE_NAME)
      .map(({ line, column, severity, message }) => ({ line, column, severity, message }));
    return [422, { diagnostics, log: error.message.replaceAll(folder + sep, "") }];
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function reply(request: IncomingMessage): Promise<Reply> {
  if (!isFromOwnPage(request)) return refusal(403, "CUDA is compiled only for the playground's own page on localhost");
  if (request.method === "GET") return [200, { compiler: (await findCompiler())?.kind ?? "builtin" }];
  if (request.method !== "POST") return refusal(405, "use GET or POST");
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    return refusal(413, `the source must have a stated length of at most ${MAX_BODY_BYTES} bytes`);
  }
  const body = (await json(request).catch(() => undefined)) as { source?: unknown } | undefined;
  return typeof body?.source === "string" ? compile(body.source) : refusal(400, 'send JSON: {"source": "…"}');
}

/** Lets the playground compile CUDA on the dev server. */
export function compileRoute(): Plugin {
  return {
    name: "warploom-compile-route",
    configureServer({ middlewares }) {
      middlewares.use(ROUTE, (request, response, next) => {
        reply(request).then(([status, body]) => {
          response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
        }, next);
      });
    },
  };
}
