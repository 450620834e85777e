import type { TypedScalar } from "../runtime/arguments.ts";
import type { Context } from "../runtime/context.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import { type Call, checkApart, checkBoolean, isSameView } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/scan.ptx?raw";
import { Combiner, type NumberArray, numberTypes, type Operator } from "./numbers.ts";
import { planScan, type ScanSteps, Tiles } from "./tiles.ts";

export interface ReduceArguments {
  readonly input: DeviceArray<NumberArray>;
  /** Of the input's type. Its first element gets the result. */
  readonly output: DeviceArray<NumberArray>;
  /** The default is `"sum"`. */
  readonly operator?: Operator;
  /** Comes before the first element. The default changes nothing: zero for a sum, the type's least value for `max`. */
  readonly initial?: number | bigint;
}

export interface ScanArguments extends ReduceArguments {
  /** Of the input's type, and at least as long. It may be the input. */
  readonly output: DeviceArray<NumberArray>;
  /** Leaves each element out of its own result, so that the first result is `initial`. */
  readonly exclusive?: boolean;
}

const modules = new WeakMap<Context, Promise<Module>>();

/** `select` shares these kernels. */
export function loadScanKernels(context: Context): Promise<Module> {
  const module = modules.get(context) ?? context.loadModule({ ptx, file: "scan.ptx" });
  modules.set(context, module);
  return module;
}

export function scanSteps(
  module: Module,
  combiner: Combiner,
  input: DeviceArray,
  output = input,
  initial: TypedScalar = combiner.initial(),
  exclusive = false,
): ScanSteps {
  const { name, argument } = combiner;
  const kernel = (step: string) => module.kernel(`${step}_${name}`);
  return {
    reduce(tiles, totals) {
      if (tiles.ofQuads > 0) tiles.launch(kernel("reduce_quads"), [input, totals, argument], tiles.ofQuads);
      tiles.launch(kernel("reduce"), [input, totals, tiles.items, argument, tiles.start, initial, { u32: 0 }]);
    },
    scan(tiles, carries) {
      const rest = [carries, initial, { u32: Number(exclusive) }];
      if (tiles.ofQuads > 0) tiles.launch(kernel("scan_quads"), [input, output, argument, ...rest], tiles.ofQuads);
      tiles.launch(kernel("scan"), [input, output, tiles.items, argument, tiles.start, ...rest]);
    },
  };
}

const suitsQuads = ({ type, range }: DeviceArray): boolean => type.BYTES_PER_ELEMENT === 4 && range.offset % 16 === 0;

function scan(module: Module, call: Call, args: ScanArguments): void {
  const input = call.array("input", args.input, numberTypes);
  const output = call.array("output", args.output, [input.type], input.length).subarray(0, input.length);
  if (!isSameView(input, output)) checkApart({ output }, { input });
  const combiner = new Combiner(input, args.operator);
  const exclusive = checkBoolean("exclusive", args.exclusive);
  planScan(
    new Tiles(call, input.length, input.type.BYTES_PER_ELEMENT, suitsQuads(input) && suitsQuads(output)),
    scanSteps(module, combiner, input, output, combiner.initial(args.initial), exclusive),
    (level) => scanSteps(module, combiner, level),
  );
}

function reduce(module: Module, call: Call, args: ReduceArguments): void {
  const input = call.array("input", args.input, numberTypes);
  const output = call.array("output", args.output, [input.type], 1);
  const combiner = new Combiner(input, args.operator);
  const initial = combiner.initial(args.initial);
  const bytes = input.type.BYTES_PER_ELEMENT;
  // With no input, the one item is the value that changes nothing.
  let level: DeviceArray = input.length > 0 ? input : call.scratch(input.type, 1);
  if (input.length === 0) call.fill(level, combiner.identity);
  let tiles = new Tiles(call, level.length, bytes, suitsQuads(input));
  while (tiles.count > 1) {
    const [totals, above] = tiles.totals();
    scanSteps(module, combiner, level).reduce(tiles, totals);
    [level, tiles] = [totals, above];
  }
  const last = [level, output, tiles.items, combiner.argument, tiles.start, initial, { u32: 1 }];
  tiles.launch(module.kernel(`reduce_${combiner.name}`), last);
}

export async function load(
  context: Context,
): Promise<{ reduce: Algorithm<ReduceArguments>; scan: Algorithm<ScanArguments> }> {
  const module = await loadScanKernels(context);
  const names = ["input", "output", "operator", "initial"] as const;
  return {
    reduce: defineAlgorithm<ReduceArguments>(context, "reduce", names, (call, args) => reduce(module, call, args)),
    scan: defineAlgorithm<ScanArguments>(context, "scan", [...names, "exclusive"], (call, args) =>
      scan(module, call, args),
    ),
  };
}
