import type { KernelArgument } from "../runtime/arguments.ts";
import { checkInteger, describe } from "../runtime/checks.ts";
import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import { checkApart } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/histogram.ptx?raw";

export interface HistogramArguments {
  readonly input: DeviceArray<
    Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array
  >;
  /** A count for each bin, which is overwritten. The bins divide the range equally. */
  readonly counts: DeviceArray<Uint32Array | Int32Array>;
  /** The least sample that is counted. The default is 0. */
  readonly min?: number;
  /** Samples from this on are not counted. The default makes each bin 1 wide. */
  readonly max?: number;
}

const SAMPLE_TYPES = [Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array];
const THREADS = 256;
const BLOCK_SAMPLES = 8 * THREADS;
const MOST_BLOCKS = 1024;

function floatRange(min: number, max: number, bins: number): KernelArgument[] {
  const [low, high] = [min, max].map((bound) => (typeof bound === "number" ? Math.fround(bound) : Number.NaN));
  const scale = Math.fround(bins / Math.fround(high - low));
  if (scale > 0 && Number.isFinite(scale)) return [{ f32: low }, { f32: high }, { f32: scale }];
  throw new UsageError(
    `min and max must be finite floats, with min the lesser, not ${describe(min)} and ${describe(max)}`,
  );
}

/** The least sample, and an `EvenScale`. */
function integerRange(min: number, max: number, bins: number): KernelArgument[] {
  checkInteger("min", min, -(2 ** 31), 2 ** 32 - 1);
  checkInteger("max", max, min + 1, min + 2 ** 32);
  const width = BigInt(max - min);
  const scale = ((BigInt(bins) << 64n) + width - 1n) / width;
  const words = [width - 1n, scale >> 64n, scale >> 32n, scale].map((word) => ({ u32: BigInt.asUintN(32, word) }));
  return [{ i64: min }, { struct: words }];
}

export async function load(context: Context): Promise<{ histogram: Algorithm<HistogramArguments> }> {
  const module = await context.loadModule({ ptx, file: "histogram.ptx" });
  const histogram = defineAlgorithm<HistogramArguments>(
    context,
    "histogram",
    ["input", "counts", "min", "max"],
    (call, args) => {
      const input = call.array("input", args.input, SAMPLE_TYPES);
      const counts = call.array("counts", args.counts, [Uint32Array, Int32Array], 1);
      checkApart({ counts }, { input });
      const { min = 0, max = min + counts.length } = args;
      const range =
        input.type.name === "Float32Array"
          ? floatRange(min, max, counts.length)
          : integerRange(min, max, counts.length);
      call.fill(counts, 0);
      if (input.length === 0) return;
      const shape = { grid: Math.min(Math.ceil(input.length / BLOCK_SAMPLES), MOST_BLOCKS), block: THREADS };
      call.launch(module.kernel(`count_${input.type.name}`), shape, [
        input,
        input.length,
        counts,
        counts.length,
        ...range,
      ]);
    },
  );
  return { histogram };
}
