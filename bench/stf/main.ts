/**
 * Compares a `parallelFor` saxpy and sum with the corpus's kernels on the plain runtime: `npm run bench:stf [-- ELEMENTS]`.
 * A time is the wall-clock time of a batch of launches divided by their number, so it includes the host's part.
 */
import { type Context, createContext } from "warploom";
import { createTaskContext } from "warploom/stf";
import reducePtx from "../../e2e/corpus/bench/reduce/nvcc.ptx?raw";
import saxpyPtx from "../../e2e/corpus/bench/saxpy/nvcc.ptx?raw";
import bodiesPtx from "./bodies.ptx?raw";

interface Contender {
  readonly name: string;
  submit(): void;
  finish(): Promise<unknown>;
}

const BATCH = 200;
const ROUNDS = 9;

/** Contenders take turns, so that a change in the device's clock affects all alike. The first is the yardstick. */
async function race(context: Context, contenders: readonly Contender[]): Promise<void> {
  const times = contenders.map((): number[] => []);
  const hostTimes = contenders.map((): number[] => []);
  for (let round = -2; round < ROUNDS; round++) {
    for (const [index, { submit, finish }] of contenders.entries()) {
      const start = performance.now();
      for (let launch = 0; launch < BATCH; launch++) submit();
      if (round >= 0) hostTimes[index].push((performance.now() - start) / BATCH);
      await finish();
      if (round >= 0) times[index].push((performance.now() - start) / BATCH);
      else await context.whenOptimized();
    }
  }
  const [medians, hostMedians] = [times, hostTimes].map((all) =>
    all.map((each) => each.sort((a, b) => a - b)[(ROUNDS - 1) / 2]),
  );
  for (const [index, { name }] of contenders.entries()) {
    const ratio = (medians[index] / medians[0]).toFixed(3);
    console.log(
      `${name.padEnd(28)}${medians[index].toFixed(4)} ms  ${ratio}x  (${hostMedians[index].toFixed(4)} ms to submit)`,
    );
  }
}

function check(name: string, actual: number, expected: number): void {
  if (!(Math.abs(actual / expected - 1) < 1e-4)) throw new Error(`${name} gave ${actual}, not ${expected}`);
}

const n = Number(process.argv[2] ?? 2 ** 26);
const a = 2.5;
const values = new Float32Array(n);
let total = 0;
for (let index = 0; index < n; index++) {
  values[index] = ((index % 1000) + 1) / 1024;
  total += values[index];
}
const context = await createContext({ device: "webgpu" });
const { queue } = context;
const tasks = createTaskContext(context);
console.log(`${n} floats on ${context.device.name}`);

const plain = {
  x: context.upload(values),
  y: context.allocate(Float32Array, n),
  total: context.allocate(Float32Array, 1),
};
const saxpy = (await context.loadModule(saxpyPtx)).kernel("saxpy");
const reduce = (await context.loadModule(reducePtx)).kernel("reduce");
const x = tasks.data(values);
const y = tasks.data(new Float32Array(n));
const [cudaSaxpy, cudaSum] = await Promise.all(["saxpy", "sum"].map((name) => tasks.loadKernel(bodiesPtx, name)));
const [wgslTotal, cudaTotal] = [0, 1].map(() => tasks.data(Float32Array, 1));
/** The corpus's shape, unless there are too few elements to fill it. */
const reduceShape = { grid: Math.min(2048, Math.ceil(n / 1024)), block: 256 };
const onQueue = (name: string, submit: () => void): Contender => ({ name, submit, finish: () => queue.finish() });
const asTask = (name: string, submit: () => void): Contender => ({ name, submit, finish: () => tasks.fence() });

await race(context, [
  onQueue("saxpy, plain runtime", () =>
    queue.launch(saxpy, { grid: Math.ceil(n / 256), block: 256 }, [n, a, plain.x, plain.y]),
  ),
  asTask("saxpy, parallelFor, WGSL", () =>
    tasks.parallelFor(n, { a, x: x.read(), y: y.readWrite() }, "y[i] = a * x[i] + y[i];"),
  ),
  asTask("saxpy, parallelFor, CUDA", () => tasks.parallelFor(n, { a, x: x.read(), y: y.readWrite() }, cudaSaxpy)),
]);
await race(context, [
  onQueue("sum, plain runtime", () => queue.launch(reduce, reduceShape, [plain.x, plain.total, n / 4])),
  asTask("sum, parallelFor, WGSL", () =>
    tasks.parallelFor(n, { x: x.read(), sum: wgslTotal.reduce("sum") }, "sum += x[i];"),
  ),
  asTask("sum, parallelFor, CUDA", () => tasks.parallelFor(n, { x: x.read(), sum: cudaTotal.reduce() }, cudaSum)),
]);

check("saxpy", (await tasks.wait(y))[n - 1], 2 * (ROUNDS + 2) * BATCH * a * values[n - 1]);
check("the WGSL sum", (await tasks.wait(wgslTotal))[0], total);
check("the CUDA sum", (await tasks.wait(cudaTotal))[0], total);
await tasks.finalize();
context.dispose();
