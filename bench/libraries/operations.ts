/** The operations that are compared, each with a spot check on the CPU. */
export const operationNames = ["gemm", "fft", "sort", "scan", "sum", "sum-by-rows", "softmax"] as const;
export type OperationName = (typeof operationNames)[number];

export interface Operation {
  readonly name: OperationName;
  /** Those of `fft` are the real and the imaginary parts. */
  readonly inputs: readonly Float32Array<ArrayBuffer>[];
  readonly shape: number[];
  /** The last element of the result: its real part for `fft`, and for `sort` the index that the largest key had. */
  readonly expected: number;
}

/** One library's way of doing an operation, with the inputs already on the device. */
export interface Contestant {
  /** Enqueues it once. */
  run(): void;
  /** Waits for all the runs, and gives the last element of the latest result. */
  last(): Promise<number>;
  /** The same, where that takes more than is fair to time. */
  check?(): Promise<number>;
  dispose(): void;
}

const ROW_TERMS = 4096;

/** From 0 to 1. */
function noise(length: number, seed: number): Float32Array<ArrayBuffer> {
  const data = new Float32Array(length);
  for (let i = 0; i < length; i++) {
    const mixed = Math.imul(i + seed, 0x9e3779b1);
    data[i] = (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) / 2 ** 24;
  }
  return data;
}

function sum(length: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < length; index++) total += term(index);
  return total;
}

/** `shrink` divides the side of a matrix, and its square every other size. */
export function shapeOf(name: OperationName, shrink: number): number[] {
  const n = 4096 / shrink;
  const termRows = Math.ceil(128e6 / ROW_TERMS / shrink ** 2);
  return {
    gemm: [n, n],
    fft: [n, n],
    sort: [n * n],
    scan: [4 * n * n],
    sum: [termRows * ROW_TERMS],
    // The same sum as a user who knows the library would write it: that of the sums of rows.
    "sum-by-rows": [termRows, ROW_TERMS],
    softmax: [Math.ceil(12288 / shrink ** 2), 8192],
  }[name];
}

function expectedOf(name: OperationName, [a, b]: Operation["inputs"], n: number): number {
  const lastRow = a.length - n;
  const angle = (2 * Math.PI) / n;
  if (name === "gemm") return sum(n, (k) => a[lastRow + k] * b[k * n + n - 1]);
  if (name === "fft") return sum(n, (t) => a[lastRow + t] * Math.cos(angle * t) - b[lastRow + t] * Math.sin(angle * t));
  if (name === "softmax") return Math.exp(a[a.length - 1]) / sum(n, (i) => Math.exp(a[lastRow + i]));
  return name === "sort" ? a.indexOf(1) : sum(a.length, (i) => a[i]);
}

export function createOperation(name: OperationName, shrink: number): Operation {
  const shape = shapeOf(name, shrink);
  const length = shape.reduce((total, size) => total * size);
  const inputs = (name === "gemm" || name === "fft" ? [1, length + 1] : [1]).map((seed) => noise(length, seed));
  // Other keys repeat, and the libraries break ties differently.
  if (name === "sort") inputs[0][Math.floor(length / 3)] = 1;
  return { name, inputs, shape, expected: expectedOf(name, inputs, shape[shape.length - 1]) };
}
