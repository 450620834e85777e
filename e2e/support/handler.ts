import { InternalError, WarploomError } from "../../src/ptx/diagnostics.ts";

/** Work that runs alike in a Node process and in a page. `readFile` takes a path on the host. */
export type Handler<Request, Reply> = (
  request: Request,
  readFile: (path: string) => Promise<Uint8Array>,
) => Promise<Reply>;

export type Envelope<Reply> = { reply: Reply } | { error: string };

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof WarploomError && !(error instanceof InternalError)) return `${error.name}: ${error.message}`;
  const frames = (error.stack ?? "").split("\n").filter((line) => /^\s+at |@/.test(line));
  return [`${error.name}: ${error.message}`, ...frames, ...(error.cause ? [describe(error.cause)] : [])].join("\n");
}

export async function answer<Request, Reply>(
  handler: Handler<Request, Reply>,
  ...args: Parameters<typeof handler>
): Promise<Envelope<Reply>> {
  try {
    return { reply: await handler(...args) };
  } catch (error) {
    return { error: describe(error) };
  }
}

/** In a page that `startBrowser` opened: posts each answer, and gets the next request in return. */
export async function serveInPage<Request, Reply>(handler: Handler<Request, Reply>): Promise<never> {
  const readFile = async (path: string): Promise<Uint8Array> => {
    const response = await fetch(`file?${new URLSearchParams({ path })}`);
    if (!response.ok) throw new Error(`cannot read ${path}`);
    return new Uint8Array(await response.arrayBuffer());
  };
  let envelope: Envelope<Reply> | null = null;
  for (;;) {
    const response: Response = await fetch("next", { method: "POST", body: JSON.stringify(envelope) });
    envelope = await answer(handler, await response.json(), readFile);
  }
}
