import type { Context } from "../runtime/context.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import { type Call, checkApart } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/reduce-by-key.ptx?raw";
import { Combiner, type NumberArray, numberTypes, type Operator } from "./numbers.ts";
import { planScan, type ScanSteps, Tiles } from "./tiles.ts";

export interface ReduceByKeyArguments {
  /** A run is a stretch of neighbouring keys that have the same bits. */
  readonly keys: DeviceArray<NumberArray>;
  /** One for each key. */
  readonly values: DeviceArray<NumberArray>;
  /** Gets the key of each run. It has the type of `keys`, and is at least as long. */
  readonly outputKeys: DeviceArray<NumberArray>;
  /** Gets the result of each run. It has the type of `values`, and is at least as long as `keys`. */
  readonly outputValues: DeviceArray<NumberArray>;
  /** Its first element gets the number of runs. */
  readonly count: DeviceArray<Uint32Array | Int32Array>;
  /** The default is `"sum"`. */
  readonly operator?: Operator;
}

function reduceByKey(module: Module, call: Call, args: ReduceByKeyArguments): void {
  const keys = call.array("keys", args.keys, numberTypes);
  const { length } = keys;
  const values = call.array("values", args.values, numberTypes, length).subarray(0, length);
  const outputKeys = call.array("outputKeys", args.outputKeys, [keys.type], length).subarray(0, length);
  const outputValues = call.array("outputValues", args.outputValues, [values.type], length).subarray(0, length);
  const count = call.array("count", args.count, [Uint32Array, Int32Array], 1).subarray(0, 1);
  checkApart({ outputKeys, outputValues, count }, { keys, values });
  const { name, argument } = new Combiner(values, args.operator);
  if (length === 0) call.fill(count, 0);

  const kernel = (step: string) => module.kernel(`${step}_${name}`);
  const words = { struct: [keys, { u32: keys.type.BYTES_PER_ELEMENT / 4 }] };
  const steps: ScanSteps = {
    reduce: (tiles, totals) => tiles.launch(kernel("reduce"), [words, values, totals, length, argument]),
    scan: (tiles, carries) =>
      tiles.launch(kernel("scan"), [words, values, outputKeys, outputValues, count, length, argument, carries]),
  };
  // An item is a count of runs and a value, which aligns it.
  planScan(new Tiles(call, length, 2 * values.type.BYTES_PER_ELEMENT), steps, (level) => ({
    reduce: (tiles, totals) => tiles.launch(kernel("reduce_totals"), [level, totals, tiles.items, argument]),
    scan: (tiles, carries) => tiles.launch(kernel("scan_totals"), [level, tiles.items, argument, carries]),
  }));
}

export async function load(context: Context): Promise<{ reduceByKey: Algorithm<ReduceByKeyArguments> }> {
  const module = await context.loadModule({ ptx, file: "reduce-by-key.ptx" });
  const names = ["keys", "values", "outputKeys", "outputValues", "count", "operator"] as const;
  return {
    reduceByKey: defineAlgorithm<ReduceByKeyArguments>(context, "reduceByKey", names, (call, args) =>
      reduceByKey(module, call, args),
    ),
  };
}
