/** The operations that are compared, at the sizes of their corpus cases, each with a spot check on the CPU. */
export interface Operation {
  readonly name: "sgemm-blocked" | "reduce" | "softmax-rows";
  readonly inputs: readonly Float32Array<ArrayBuffer>[];
  readonly shape: number[];
  /** The first element of the result. */
  readonly expected: number;
}

/** One library's way of doing an operation, with the inputs already on the device. */
export interface Contestant {
  /** Enqueues it once. */
  run(): void;
  /** Waits, and gives the first element of the latest result. */
  first(): Promise<number>;
  dispose(): void;
}

function noise(length: number, seed: number): Float32Array<ArrayBuffer> {
  const data = new Float32Array(length);
  for (let i = 0; i < length; i++) data[i] = (Math.imul(i + seed, 0x9e3779b1) >>> 8) / 2 ** 24;
  return data;
}

const sum = (values: Float32Array): number => values.reduce((total, value) => total + value, 0);

/** `shrink` divides the sizes, for a software adapter. */
export function* operations(shrink: number): Generator<Operation> {
  const n = Math.max(4096 / shrink, 128);
  const [a, b] = [noise(n * n, 1), noise(n * n, 7777)];
  yield {
    name: "sgemm-blocked",
    inputs: [a, b],
    shape: [n, n],
    expected: sum(a.slice(0, n).map((x, k) => x * b[k * n])),
  };

  const terms = noise(4 * Math.ceil(32e6 / shrink ** 2), 2);
  yield { name: "reduce", inputs: [terms], shape: [terms.length], expected: sum(terms) };

  const rows = Math.ceil(12288 / shrink ** 2);
  const scores = noise(rows * 8192, 3);
  const expected = Math.exp(scores[0]) / sum(scores.slice(0, 8192).map(Math.exp));
  yield { name: "softmax-rows", inputs: [scores], shape: [rows, 8192], expected };
}
