import { type Context, createContext, type DeviceArray } from "warploom";
import { loadAlgorithms } from "warploom/algorithms";
import softmaxRows from "../../e2e/corpus/bench/softmax-rows/nvcc.ptx?raw";
import type { Contestant, Operation, OperationName } from "./operations.ts";

type Floats = DeviceArray<Float32Array>;
type Entry = Pick<Contestant, "run" | "check"> & { readonly result: Floats };

async function sum(context: Context, { inputs }: Operation): Promise<Entry> {
  const { reduce } = await loadAlgorithms(context, "reduce");
  const [input, output] = [context.upload(inputs[0]), context.allocate(Float32Array, 1)];
  return { run: () => reduce(context.queue, { input, output }), result: output };
}

const entries: Record<OperationName, (context: Context, operation: Operation) => Promise<Entry>> = {
  async gemm(context, { inputs, shape: [n] }) {
    const { gemm } = await loadAlgorithms(context, "gemm");
    const [a, b] = inputs.map((data) => context.upload(data));
    const c = context.allocate(Float32Array, n * n);
    return { run: () => gemm(context.queue, { a, b, c, m: n, n, k: n }), result: c };
  },
  async fft(context, { inputs: [re, im], shape: [batches, shape] }) {
    const { fft } = await loadAlgorithms(context, "fft");
    const pairs = new Float32Array(2 * re.length);
    for (let i = 0; i < re.length; i++) {
      pairs[2 * i] = re[i];
      pairs[2 * i + 1] = im[i];
    }
    const [input, output] = [context.upload(pairs), context.allocate(Float32Array, pairs.length)];
    return { run: () => fft(context.queue, { input, output, shape, batches }), result: output.subarray(0, -1) };
  },
  /** It sorts in place, which leaves the values shuffled. They are the next run's keys, so no run finds its keys in order. */
  async sort(context, { inputs: [data] }) {
    const { sort } = await loadAlgorithms(context, "sort");
    const [noise, indices] = [data, data.map((_, index) => index)].map((each) => context.upload(each));
    let [keys, values] = [noise, indices];
    function run(): void {
      sort(context.queue, { keys, values });
      [keys, values] = [values, keys];
    }
    async function check(): Promise<number> {
      if (keys === noise) run();
      return (await indices.subarray(-1).read())[0];
    }
    return { run, check, result: indices };
  },
  async scan(context, { inputs: [data] }) {
    const { scan } = await loadAlgorithms(context, "scan");
    const [input, output] = [context.upload(data), context.allocate(Float32Array, data.length)];
    return { run: () => scan(context.queue, { input, output }), result: output };
  },
  sum,
  "sum-by-rows": sum,
  /** This is no algorithm of the library's, but a kernel of the corpus. */
  async softmax(context, { inputs: [data], shape: [rows] }) {
    const { softmax } = (await context.loadModule(softmaxRows)).kernels;
    const [input, output] = [context.upload(data), context.allocate(Float32Array, data.length)];
    return { run: () => context.queue.launch(softmax, { grid: rows, block: 1024 }, [input, output]), result: output };
  },
};

export async function warploom(operation: Operation): Promise<Contestant> {
  const context = await createContext({ device: "webgpu" });
  const { result, ...entry } = await entries[operation.name](context, operation);
  async function last(): Promise<number> {
    const [value] = await result.subarray(-1).read();
    await context.whenOptimized();
    return value;
  }
  return { ...entry, last, dispose: () => context.dispose() };
}
