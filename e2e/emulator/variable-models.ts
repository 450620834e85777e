/**
 * Corpus kernels written again in JavaScript, one thread at a time. Each says what C expressions are worth just before
 * a line of its `kernel.cu` runs. They see the first launch's inputs, and nothing that the emulator computed.
 */

export interface ModelThread {
  readonly tid: number;
  readonly blockX: number;
  readonly blockY: number;
  /** `blockIdx.x * blockDim.x + threadIdx.x` */
  readonly i: number;
  input(buffer: string): number[];
  address(buffer: string): bigint;
  before(line: number, values: Record<string, number | bigint | boolean | string>): void;
}

export interface Model {
  /** The threads to follow, as `blockIdx.x`, `threadIdx.x` and `blockIdx.y`. */
  readonly threads: readonly (readonly number[])[];
  run(thread: ModelThread): void;
}

const { imul, trunc } = Math;
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
const u64 = (value: bigint): bigint => BigInt.asUintN(64, value);
/** A round of a tree reduction. */
const fold = (values: number[], stride: number): number[] =>
  values.map((value, index) => (index < stride ? value + values[index + stride] : value));

const follow = (threads: string, run: Model["run"]): Model => ({
  threads: threads.split(" ").map((thread) => thread.split(":").map(Number)),
  run,
});

export const models: Record<string, Model> = {
  "basic-vector-add": follow("0:0 2:77 3:231", ({ i, tid, blockX, input, address, before }) => {
    const builtIns = { "threadIdx.x": tid, "blockIdx.x": blockX, "blockDim.x": 256, "gridDim.x": 4 };
    before(4, { i, n: 1000, b: address("b"), "a[i]": input("a")[i], "c[i]": -7, ...builtIns });
  }),

  "basic-aliased-arguments": follow("0:5 2:76", ({ i, input, address, before }) => {
    const [x, y] = [input("x"), input("y")];
    const a = x[i] + 3 * x[501 + i];
    before(5, { i, c: address("x") + 2004n, "c - a": 501n, "a[i]": x[i] });
    before(6, { "a[i]": a, "b[i]": y[i] });
    before(7, { "*(b + i)": y[i] ^ (a >> 1) });
  }),

  "basic-histogram-shared": follow("0:0 4:95", ({ i, tid, blockX, input, before }) => {
    const data = input("data");
    for (let at = i; at < 10007; at += 480) before(9, { i: at, "data[i]": data[at], n: 10007 });
    const own = data.filter((_, at) => trunc((at % 480) / 96) === blockX);
    for (let b = tid; b < 256; b += 96) before(12, { b, "local[b]": own.filter((byte) => byte === b).length });
  }),

  "basic-reduce-tree": follow("0:0 9:3", ({ tid, blockX, input, before }) => {
    const [ints, first] = [input("ints"), 512 * blockX];
    let partial = range(256).map((t) => (ints[first + t] ?? 0) + (ints[first + t + 256] ?? 0));
    before(8, { tid, i: first + tid, sum: partial[tid], "type of sum": "int" });
    for (let s = 128; s > 0; s >>= 1) {
      before(11, { s, "partial[tid]": partial[tid], "type of partial": "int[256]" });
      partial = fold(partial, s);
    }
    before(14, { "partial[0]": total(ints.slice(first, first + 512)) });
  }),

  "basic-struct-argument": follow("0:1:0 1:5:8", ({ i: c, blockY: r, input, address, before }) => {
    const coefficients = [0.5, -1.25, 2, 0.75, -0.375];
    before(19, {
      c,
      r,
      "in.stride": 80,
      "out.data": address("out"),
      "options.coefficients[r % 5]": coefficients[r % 5],
    });
    before(20, { x: input("in")[80 * r + c], y: 0, "options.sign": -1, "options.shift": -300, extra: 3 });
    before(22, { "options.bias": 1301375090693n, "options.clamp": true, "range.y": 7.5, "type of in": "View" });
  }),

  "control-early-return": follow("0:127 1:3 4:44 4:45", ({ i, tid, blockX, input, before }) => {
    before(5, { i, n: 557 });
    if (i >= 557 || blockX === 1) return;
    const [values, count] = [input("in").slice(128 * blockX), Math.min(128, 557 - 128 * blockX)];
    before(10, { count, "tile[count - 1]": values[count - 1] });
    before(12, { mirrored: values[count - 1 - tid], "tile[threadIdx.x]": values[tid] });
  }),

  "control-indirect-calls": follow("0:0 0:1 1:2 1:40 2:81 2:82", ({ i, input, before }) => {
    const [kind, a, b] = ["kinds", "a", "b"].map((name) => input(name)[i]);
    before(2 + 2 * (kind & 3), { a, b });
    before(41, { "rectangle.width": a, "rectangle.height": b, "circle.radius": a });
    if (kind & 4) before(22, { width: a, "this->height": b });
    else before(30, { radius: a });
  }),

  "control-noinline-functions": follow("0:0 3:24 3:25", ({ i, blockX, input, address, before }) => {
    const values = range(64).map((t) => input("in")[64 * blockX + t] ?? 0);
    const [value, sum] = [values[i % 64], total(values)];
    before(36, { value, quotient: 0, "first.sum": BigInt(sum), "first.low": Math.min(...values), "first.count": 64 });
    const offset = value - trunc(sum / 64);
    const remainder = address("remainders") + BigInt(4 * i);
    if (i < 217) before(14, { value: offset, by: 37, quotient: trunc(offset / 37), remainder });
    before(38, { quotient: i < 217 ? trunc(offset / 37) : 0, "second.count": 64 });
  }),

  "control-syncthreads-vote": follow("0:0 2:57 5:99", ({ tid, blockX, input, before }) => {
    const colours = input("colours").slice(100 * blockX);
    const joined = range(100).map((t) => t > 0 && (colours[t] !== 0) === (colours[t - 1] !== 0));
    let label = range(100);
    for (let iterations = 0, isMoving = true; isMoving; iterations++) {
      const best = label.map((own, t) => (joined[t] ? label[t - 1] : own));
      before(16, { "colours[i]": colours[tid], iterations, best: best[tid], changed: best[tid] < label[tid] });
      isMoving = best.some((each, t) => each < label[t]);
      label = best;
    }
    before(22, { runs: label.filter((own, t) => own === t).length, "label[tid]": label[tid] });
  }),

  "memory-device-variables": follow("0:2 2:58", ({ i, input, before }) => {
    const v = input("in")[i];
    const rule = { "rule.scale": [-3, 7, 300][v % 3], "rule.tag": "aZ0".charCodeAt(v % 3) };
    before(22, { v, ...rule, "rules[1].offset": -50, "tables[2][1]": 13, "message[3]": 102, "squares[7]": 0 });
  }),

  "memory-generic-pointer": follow("0:3 0:4 1:4 4:68", ({ tid, blockX, input, before }) => {
    const [table, size] = [input("table"), input("sizes")[blockX]];
    const work = table.map((value) => value + blockX);
    const own = range(6).map((at) => work[(7 * tid + at) % size] - at);
    before(16, { size, "work == cache": size <= 96, "work[size - 1]": work[size - 1], "own[5]": own[5] });
    const source = [own, work.slice(tid % (size - 6)), table.slice(tid)][tid % 3];
    const n = 1 + (tid % 6);
    before(5, { sum: source.slice(0, n).reduce((sum, value) => 3 * sum + value, 0), n, "p[n - 1]": source[n - 1] });
  }),

  "memory-local-arrays": follow("0:0 4:44", ({ i: t, input, before }) => {
    const [length, sorted, digits] = [input("lengths")[t], [] as number[], Array(10).fill(0)];
    for (let i = 0; i < length; i++) {
      const value = input("in")[301 * i + t];
      const j = sorted.filter((each) => each <= value).length;
      before(16, { i, j, value, length, "digits[value % 10]": digits[value % 10]++ });
      sorted.splice(j, 0, value);
    }
    const mode = digits.indexOf(Math.max(...digits));
    before(22, { t, mode, "sorted[length - 1]": sorted[length - 1], "type of digits": "uint8_t[10]" });
  }),

  "memory-rgb-to-grey": follow("0:1 10:10", ({ i, input, address, before }) => {
    const [r, g, b] = input("rgb").slice(3 * i);
    const y = (77 * r + 150 * g + 29 * b + 128) >> 8;
    before(10, { r, g, b, y, grey: address("grey") + 3n, "chroma[i]": input("chroma")[i] });
    before(12, { "rgb565[i]": ((r >> 3) << 11) | ((g >> 2) << 5) | (b >> 3) });
  }),

  "number-philox-splitmix": follow("0:0 2:44", ({ i, before }) => {
    const seed = 0xfedcba98ffffff80n;
    const [a, b] = [1n, 2n].map((calls) => {
      const state = u64(seed + BigInt(i) + calls * 0x9e3779b97f4a7c15n);
      const mixed = u64((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
      const z = u64((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
      before(8, { state, z });
      return z ^ (z >> 31n);
    });
    const high = (x: number, y: number): number => Number((BigInt(x) * BigInt(y)) >> 32n);
    let [x, y, z, w] = [i, 0, Number(a & 0xffffffffn), Number(a >> 32n)];
    for (let round = 0; round < 10; round++) {
      const [keyX, keyY] = [(0xffffff80 + round * 0x9e3779b9) >>> 0, (0xfedcba98 + round * 0xbb67ae85) >>> 0];
      const [high0, high1] = [high(0xd2511f53, x), high(0xcd9e8d57, z)];
      before(14, { round, high0, high1, "c.x": x, "c.w": w, "key.y": keyY });
      [x, y, z, w] = [high1 ^ y ^ keyX, imul(0xcd9e8d57, z), high0 ^ w ^ keyY, imul(0xd2511f53, x)].map((v) => v >>> 0);
    }
    before(28, { a, b, r: i & 63, seed, "narrow[i].z": z });
  }),

  "warp-reduce-last-warp": follow("0:0 3:40 4:255", ({ tid, blockX, input, before }) => {
    const values = input("in");
    let partial = range(256).map((t) => total(values.filter((_, at) => at % 1280 === 256 * blockX + t)));
    for (let s = 128; s > 32; s >>= 1) {
      before(9, { s, sum: partial[tid] });
      partial = fold(partial, s);
    }
    before(12, { tid, sum: partial[tid] });
    if (tid === 0 || tid >= 32) before(16, { sum: tid === 0 ? total(partial.slice(0, 64)) : partial[tid] });
  }),
};
