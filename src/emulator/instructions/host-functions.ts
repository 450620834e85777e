/** Functions that a module declares and the host supplies: CUDA's own four, and the context's `externals`. */
import type { PtxFunction } from "../../ptx/ast.ts";
import { formatPrintf, printfArguments } from "../../ptx/printf.ts";
import { READ, SILENT, WRITE } from "../machine/access-flags.ts";
import { bytesAt } from "../machine/addressing.ts";
import { fault, ownSource, threadIdOf } from "../machine/faults.ts";
import { hex } from "../machine/lanes.ts";
import { isHeapId } from "../machine/memory.ts";
import type { Warp } from "../machine/state.ts";
import { joinWords } from "./bigints.ts";

/** Runs for one lane. Arguments and result are words, low word first. */
type HostFunction = (warp: Warp, lane: number, args: readonly Int32Array[], result: Int32Array) => void;

const longOf = (words: Int32Array | undefined): bigint => joinWords(words?.[0] ?? 0, words?.[1] ?? 0);
const viewOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** Up to the first zero byte, or the end of the allocation. */
function stringAt(warp: Warp, lane: number, address: bigint): Uint8Array {
  const { byteOffset } = bytesAt(warp, lane, address, 1, READ);
  const rest = warp.region.bytes.subarray(byteOffset, warp.region.size);
  const length = rest.indexOf(0);
  return rest.slice(0, length < 0 ? undefined : length);
}

const vprintf: HostFunction = (warp, lane, args, result) => {
  if (longOf(args[0]) === 0n) return void result.fill(-1);
  const format = stringAt(warp, lane, longOf(args[0]));
  const at = (offset: number, size: number): DataView =>
    viewOf(bytesAt(warp, lane, longOf(args[1]) + BigInt(offset), size, READ));
  const text = formatPrintf(format, {
    int32: (offset) => at(offset, 4).getInt32(0, true),
    int64: (offset) => at(offset, 8).getBigInt64(0, true),
    float64: (offset) => at(offset, 8).getFloat64(0, true),
    string: (address) => stringAt(warp, lane, address),
  });
  const { grid } = warp;
  const count = printfArguments(format).length;
  grid.logBytes += 4 * (2 + count);
  if (grid.logBytes > grid.launch.logBytes)
    fault(warp, lane, "log-overflow", "printf found no room in the log; print less, or raise logBytes");
  grid.environment.print(text, warp.block.index);
  result[0] = count;
};

const malloc: HostFunction = (warp, lane, args, result) => {
  const size = longOf(args[0]);
  const { source, span } = warp.op.statement;
  const origin = ownSource(source);
  const label = `the block from malloc at ${origin ? `${origin.file}:${origin.line}` : `PTX line ${span.line}`}`;
  const region = warp.grid.environment.memory.malloc(Number(size), label);
  if (!region)
    fault(
      warp,
      lane,
      "heap-overflow",
      `malloc found no room for ${size} bytes in the heap; free more, or raise heapBytes`,
    );
  for (const observer of warp.grid.observers) observer.allocated?.(region, 0, 0);
  result[0] = 0;
  result[1] = region.id;
};

const free: HostFunction = (warp, lane, [pointer]) => {
  const address = longOf(pointer);
  if (address === 0n) return;
  const { memory } = warp.grid.environment;
  const [offset, id] = pointer;
  const [region, freed] = [memory.regions.get(id), memory.freed.get(id)];
  if (region && isHeapId(id) && offset === 0) return memory.free(region);
  const details = {
    memory: { space: "global", address, allocation: freed ?? region?.label ?? "no allocation" },
  } as const;
  if (freed) fault(warp, lane, "freed", `free is given ${freed}, which has already been freed`, details);
  fault(warp, lane, "bad-free", `free is given ${hex(address)}, which malloc did not return`, details);
};

const assertFail: HostFunction = (warp, lane, [message, file, line, name]) => {
  const text = (pointer: Int32Array): string => new TextDecoder().decode(stringAt(warp, lane, longOf(pointer)));
  fault(warp, lane, "assert", `${text(file)}:${line[0]}: ${text(name)}: Assertion \`${text(message)}\` failed.`);
};

const builtIns: Readonly<Record<string, HostFunction>> = { vprintf, malloc, free, __assertfail: assertFail };

export const isBuiltIn = (name: string): boolean => Object.hasOwn(builtIns, name);

export function hostFunction({ name }: PtxFunction): HostFunction {
  return (warp, lane, args, result) => {
    const { externals = {} } = warp.grid.environment;
    result.fill(0);
    if (Object.hasOwn(externals, name)) {
      // The function may read or write the view, so the checkers take it for a write that races with nothing.
      const memory = (address: bigint, length: number): DataView =>
        viewOf(bytesAt(warp, lane, address, length, WRITE | SILENT));
      externals[name]({ ...threadIdOf(warp, lane), args: args.map(viewOf), result: viewOf(result), memory });
    } else if (isBuiltIn(name)) {
      builtIns[name](warp, lane, args, result);
    } else {
      fault(warp, lane, "bad-operand", `call of ${name}, which is declared but not defined`);
    }
  };
}
