import type { Context } from "../runtime/context.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import { checkApart } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/select.ptx?raw";
import { Combiner, type NumberArray, numberTypes, wordOf } from "./numbers.ts";
import { loadScanKernels, scanSteps } from "./scan.ts";
import { planScan, type ScanSteps, Tiles } from "./tiles.ts";

export interface SelectArguments {
  readonly input: DeviceArray<NumberArray>;
  /** One for each element of the input, which stays unless this is zero. */
  readonly flags: DeviceArray<Uint8Array | Int8Array | Uint32Array | Int32Array>;
  /** Of the input's type, and at least as long. It starts with the elements that stay, in order; the rest is left alone. */
  readonly output: DeviceArray<NumberArray>;
  /** Its first element gets the number of elements that stay. */
  readonly count: DeviceArray<Uint32Array | Int32Array>;
}

export async function load(context: Context): Promise<{ select: Algorithm<SelectArguments> }> {
  const [module, scans] = await Promise.all([
    context.loadModule({ ptx, file: "select.ptx" }),
    loadScanKernels(context),
  ]);
  const select = defineAlgorithm<SelectArguments>(
    context,
    "select",
    ["input", "flags", "output", "count"],
    (call, args) => {
      const input = call.array("input", args.input, numberTypes);
      const { length } = input;
      const flags = call
        .array("flags", args.flags, [Uint8Array, Int8Array, Uint32Array, Int32Array], length)
        .subarray(0, length);
      const output = call.array("output", args.output, [input.type], length).subarray(0, length);
      const count = call.array("count", args.count, [Uint32Array, Int32Array], 1).subarray(0, 1);
      checkApart({ output, count }, { input, flags });
      if (length === 0) call.fill(count, 0);
      const flag = `u${8 * flags.type.BYTES_PER_ELEMENT}`;
      const steps: ScanSteps = {
        reduce: (tiles, totals) => tiles.launch(module.kernel(`count_${flag}`), [{ struct: [flags] }, totals, length]),
        scan: (tiles, carries) =>
          tiles.launch(module.kernel(`select_${flag}_${wordOf(input)}`), [
            { struct: [flags] },
            input,
            output,
            count,
            length,
            carries,
          ]),
      };
      planScan(new Tiles(call, length, 4), steps, (level) => scanSteps(scans, new Combiner(count), level));
    },
  );
  return { select };
}
