/** Times the built package's emulator on a tiled matrix product, against plain JavaScript and with more workers. */
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import type { EmulatorOptions } from "warploom/emulator";

// Workers need the worker's own file, which only a build has.
const { createContext }: typeof import("warploom") = await import(pathToFileURL("dist/index.js").href);
const { Profiler }: typeof import("warploom/emulator") = await import(pathToFileURL("dist/emulator.js").href);

const TILE = 16;
const ptx = readFileSync("e2e/corpus/programs/basic-matmul-tiled/nvcc.ptx", "utf8");

const flags = new Command("npm run bench:emulator --")
  .option("--size <n>", "the side of the matrices, a multiple of 16", Number, 384)
  .option("--runs <n>", "timed runs, of which the median counts", Number, 3)
  .option("--workers <counts...>", "the numbers of workers to try", ["1", "2"])
  .parse()
  .opts<{ size: number; runs: number; workers: string[] }>();

/** Multiples of 1/64, so that every order of summing gives the same bits. */
const matrixOf = (n: number, seed: number): Float32Array =>
  Float32Array.from({ length: n * n }, (_, at) => ((Math.imul(at + seed, 0x9e3779b1) >>> 26) - 32) / 64);

function multiplyInJavaScript(a: Float32Array, b: Float32Array, n: number): Float32Array {
  const c = new Float32Array(n * n);
  for (let row = 0; row < n; row++) {
    for (let k = 0; k < n; k++) {
      const factor = a[row * n + k];
      for (let column = 0; column < n; column++) c[row * n + column] += factor * b[k * n + column];
    }
  }
  return c;
}

interface Timing {
  readonly ms: number;
  /** Of all threads together. It means more than `ms` on a busy machine. */
  readonly cpuMs: number;
  readonly product: Float32Array;
}

/** The first run warms the engine and starts the workers. */
async function time(runs: number, run: () => Promise<Float32Array> | Float32Array): Promise<Timing> {
  let product = await run();
  const times = [];
  const cpuTimes = [];
  for (let count = 0; count < runs; count++) {
    const [start, usage] = [performance.now(), process.cpuUsage()];
    product = await run();
    times.push(performance.now() - start);
    cpuTimes.push(process.cpuUsage(usage).user / 1000);
  }
  const median = (values: number[]): number => values.sort((x, y) => x - y)[runs >> 1];
  return { ms: median(times), cpuMs: median(cpuTimes), product };
}

async function emulate(n: number, runs: number, emulator: EmulatorOptions): Promise<Timing> {
  using context = await createContext({ device: "emulator", emulator });
  const [kernel] = Object.values((await context.loadModule(ptx)).kernels);
  const [a, b] = [1, 2].map((seed) => context.upload(matrixOf(n, seed)));
  const c = context.allocate(Float32Array, n * n);
  return await time(runs, () => {
    context.queue.launch(kernel, { grid: [n / TILE, n / TILE], block: [TILE, TILE] }, [a, b, c, n, n, n]);
    return c.read();
  });
}

/** A thread's count is linear in the number of tiles, so two small profiles give it exactly. */
async function threadInstructions(n: number): Promise<number> {
  const perThread = async (tiles: number): Promise<number> => {
    const profiler = new Profiler();
    await emulate(tiles * TILE, 0, { tracers: [profiler] });
    return profiler.total.threadInstructions / (tiles * TILE) ** 2;
  };
  const [one, two] = [await perThread(1), await perThread(2)];
  return n * n * (one + (two - one) * (n / TILE - 1));
}

const { size, runs } = flags;
const [a, b] = [matrixOf(size, 1), matrixOf(size, 2)];
const plain = await time(runs, () => multiplyInJavaScript(a, b, size));
const timings = new Map<string, Timing>();
for (const workers of flags.workers) timings.set(workers, await emulate(size, runs, { workers: Number(workers) }));

// Observed runs come last, since they change what the engine has learnt about the interpreter.
const CHECKED_SIZE = 96;
const checked = await emulate(CHECKED_SIZE, runs, { checkers: true });
const [instructions, checkedInstructions] = [await threadInstructions(size), await threadInstructions(CHECKED_SIZE)];

const rateOf = (count: number, { ms, cpuMs }: Timing): string =>
  `${(count / ms / 1000).toFixed(1)} million a second (${(count / cpuMs / 1000).toFixed(1)} a second of CPU time)`;

console.log(`${cpus()[0].model}, Node ${process.versions.node}`);
console.log(`${size} x ${size}, ${(instructions / 1e6).toFixed(0)} million thread-instructions`);
console.log(`plain JavaScript: ${plain.ms.toFixed(0)} ms (${plain.cpuMs.toFixed(0)} ms of CPU time)`);
const [first] = timings.values();
for (const [workers, timing] of timings) {
  const { ms, cpuMs, product } = timing;
  if (!product.every((value, at) => value === plain.product[at])) throw new Error("the emulator's product is wrong");
  const ratios = `${(cpuMs / plain.cpuMs).toFixed(1)} times JavaScript's CPU time, speed-up ${(first.ms / ms).toFixed(2)}`;
  console.log(`workers ${workers}: ${rateOf(instructions, timing)}, ${ratios}`);
}
console.log(`with checkers, ${CHECKED_SIZE} x ${CHECKED_SIZE}: ${rateOf(checkedInstructions, checked)}`);
