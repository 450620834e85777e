/** Kernels with runs of `mma`, whose factors are small whole numbers so that every order of summing gives the same bits. */
import type { Context } from "warploom";

const range = (length: number): number[] => Array.from({ length }, (_, at) => at);
const list = (name: string, first: number, count: number): string =>
  `{${range(count)
    .map((at) => `%${name}${first + at}`)
    .join(", ")}}`;

const THREADS = 64;
const [FACTORS, TILES] = [24, 8];

const halves = [0, 0x3c00, 0x4000, 0xbc00];
const forms = {
  f16: { spelling: "m16n8k16.row.col.f32.f16.f16.f32", bits: 16, numbers: halves },
  bf16: { spelling: "m16n8k16.row.col.f32.bf16.bf16.f32", bits: 16, numbers: [0, 0x3f80, 0x4000, 0xbf80] },
  s8: { spelling: "m16n8k32.row.col.s32.s8.s8.s32", bits: 8, numbers: [0, 1, 0x7f, 0x80] },
  mixed: { spelling: "m16n8k32.row.col.s32.u8.s8.s32", bits: 8, numbers: [0, 1, 0x7f, 0x80] },
};

/** Each step is a product that adds to a tile, with the first of its registers of A and of B, or other PTX. */
type Step = readonly [tile: number, a: number, b: number] | string;

export interface MatrixRun {
  readonly form: keyof typeof forms;
  readonly steps: readonly Step[];
}

const wide = (layers: number): Step[] =>
  range(layers).flatMap((layer) =>
    range(TILES).map((tile): Step => [tile, 4 * layer, (8 + 2 * tile + 7 * layer) % 23]),
  );

const tall = range(2).flatMap((layer) =>
  range(TILES).map((tile): Step => [tile, 4 * (tile >> 1), 16 + 4 * layer + 2 * (tile & 1)]),
);

export const matrixRuns: Record<string, MatrixRun> = {
  "a wide tile": { form: "f16", steps: wide(2) },
  "a tall tile of bfloats": { form: "bf16", steps: tall },
  "a wide tile of bytes": { form: "s8", steps: wide(4) },
  "chains of different lengths": {
    form: "mixed",
    steps: [
      [0, 0, 8],
      [0, 4, 10],
      [1, 0, 10],
      [0, 0, 12],
      [2, 4, 8],
      [1, 4, 8],
    ],
  },
  "a partial sum that is read, and a result as a factor": {
    form: "f16",
    steps: [[0, 0, 8], "mov.b32 %s8, %s1;", [0, 4, 10], "cvt.rn.f16x2.f32 %x0, %s0, %s3;", [1, 0, 12], [0, 4, 8]],
  },
  "a run that one warp skips": { form: "f16", steps: ["setp.lt.u32 %p, %t, 32; @%p bra skip;", ...wide(1), "skip:"] },
};

function ptxOf({ form, steps }: MatrixRun): string {
  const product = ([tile, a, b]: readonly number[]): string =>
    `mma.sync.aligned.${forms[form].spelling} ${list("s", 4 * tile, 4)}, ${list("x", a, 4)}, ${list("x", b, 2)}, ${list("s", 4 * tile, 4)};`;
  const each = (count: number, line: (at: number) => string): string => range(count).map(line).join("\n");
  return `.version 8.0
.target sm_80
.address_size 64
.visible .entry run(.param .u64 factors, .param .u64 sums) {
  .reg .pred %p; .reg .b32 %t, %x<${FACTORS}>, %s<${4 * TILES}>; .reg .b64 %in, %out;
  ld.param.u64 %in, [factors]; ld.param.u64 %out, [sums]; mov.u32 %t, %tid.x;
  mad.wide.u32 %in, %t, ${4 * FACTORS}, %in; mad.wide.u32 %out, %t, ${16 * TILES}, %out;
  ${each(FACTORS, (at) => `ld.global.b32 %x${at}, [%in+${4 * at}];`)}
  ${each(TILES, (tile) => `ld.global.v4.b32 ${list("s", 4 * tile, 4)}, [%out+${16 * tile}];`)}
  ${steps.map((step) => (typeof step === "string" ? step : product(step))).join("\n")}
  ${each(TILES, (tile) => `st.global.v4.b32 [%out+${16 * tile}], ${list("s", 4 * tile, 4)};`)}
}`;
}

export async function sumsOf(context: Context, run: MatrixRun): Promise<number[]> {
  const { bits, numbers } = forms[run.form];
  const pick = (at: number): number => numbers[(Math.imul(at + 1, 0x9e3779b1) >>> 13) % numbers.length];
  const elements = range((THREADS * FACTORS * 32) / bits).map(pick);
  const addends = range(THREADS * 4 * TILES).map((at) => at % 101);
  using module = await context.loadModule(ptxOf(run));
  using factors = context.upload(bits === 16 ? Uint16Array.from(elements) : Uint8Array.from(elements));
  using sums = context.upload(bits === 16 ? Float32Array.from(addends) : Int32Array.from(addends));
  context.queue.launch(module.kernels.run, { grid: 1, block: THREADS }, [factors, sums]);
  // The sign of a sum of zeros depends on its order.
  return Array.from(await sums.read(), (sum) => sum + 0);
}
