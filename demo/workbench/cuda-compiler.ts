/** The dev server's route to nvcc or clang. The static site has none. */
import { messageOf } from "../ui/format.ts";
import type { Problem } from "./problems.ts";

const ROUTE = "/__warploom/compile";

interface Reply {
  readonly ptx?: string;
  readonly log?: string;
  readonly diagnostics?: readonly { line: number; column: number; severity: string; message: string }[];
}

export async function findCompiler(): Promise<string | undefined> {
  if (!import.meta.env.DEV) return undefined;
  try {
    return (await (await fetch(ROUTE)).json()).compiler ?? undefined;
  } catch {
    return undefined;
  }
}

export async function compileCuda(source: string): Promise<{ ptx?: string; problems: Problem[] }> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ source }) };
  const reply: Reply = await fetch(ROUTE, request)
    .then((response) => response.json())
    .catch((error) => ({ log: `the dev server did not answer: ${messageOf(error)}` }));
  const problems = (reply.diagnostics ?? []).map(
    ({ line, column, severity, message }): Problem => ({
      message,
      severity: severity === "error" ? "error" : "warning",
      // nvcc gives no column.
      places: [{ pane: "CUDA", line, column: column > 1 ? column : undefined }],
    }),
  );
  if (reply.ptx === undefined && !problems.some(({ severity }) => severity === "error"))
    problems.push({ message: reply.log ?? "the compiler failed", places: [] });
  return { ptx: reply.ptx, problems };
}
