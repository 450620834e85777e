// Prints the CPU time of refusing PTX past each limit, and how parsing grows below them. Each figure has a fresh process.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { compilePtx } from "../../src/compiler/index.ts";
import { parsePtx } from "../../src/ptx/parse.ts";
import { counted, HEADER, metOnTheWay, numbered, seenAhead, untranslatable } from "./past-limits.ts";

const LONG = 150;

/** The largest module of the corpus, with its kernel repeated. */
function repeated(times: number): string {
  const text = readFileSync("e2e/corpus/bench/sha256/nvcc.ptx", "utf8");
  const start = text.indexOf(".visible .entry");
  return text.slice(0, start) + numbered(times, (index) => text.slice(start).replace(/\.entry \w+/, `$&${index}`));
}

type Reader = (bytes: Uint8Array) => unknown;

const inputs: (readonly [name: string, text: () => string, read?: Reader])[] = [
  ...[...counted, ...seenAhead, ...metOnTheWay].flatMap(([message, text]) => [
    [`${message}, alone`, () => HEADER + text()] as const,
    [`${message}, after ${LONG} kernels`, () => repeated(LONG) + text()] as const,
  ]),
  ...untranslatable.map(([message, text]) => [message, () => HEADER + text(), compilePtx] as const),
  ...[1, 10, 100].map((times) => [`${times} kernels`, () => repeated(times)] as const),
];

function measure(bytes: Uint8Array, read: Reader): string {
  globalThis.gc?.();
  const [heap, start] = [process.memoryUsage().heapUsed, process.cpuUsage()];
  let outcome: unknown;
  try {
    outcome = read(bytes);
  } catch (error) {
    outcome = error;
  }
  const { user, system } = process.cpuUsage(start);
  globalThis.gc?.();
  const kept = `keeps ${((process.memoryUsage().heapUsed - heap) / 1e6).toFixed(1)} MB`;
  const result = outcome instanceof Error ? outcome.message.split("\n")[0] : kept;
  return `${(bytes.length / 1e6).toFixed(1)} MB, ${((user + system) / 1000).toFixed(0)} ms, ${result}`;
}

const [, program, chosen] = process.argv;
if (chosen) {
  const [name, text, read = parsePtx] = inputs[Number(chosen)];
  console.log(`${name}: ${measure(Buffer.from(text()), read)}`);
} else {
  for (const index of inputs.keys()) {
    const args = ["--max-old-space-size=1024", "--expose-gc", program, String(index)];
    execFileSync(process.execPath, args, { stdio: "inherit" });
  }
}
