/** Warp operations for the two schedules that run in lockstep. */
import { alignUp } from "../../../ptx/types.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { rewrite, valuesWhere } from "../../ir/rewrite.ts";
import type { Kernel } from "../../kernel.ts";

const isCollective = (value: Value): value is ValueOf<"collective"> => value.op === "collective";

export function planExchange(kernel: Kernel): void {
  const { schedule, exchange, shared, target } = kernel;
  const collectives = valuesWhere(kernel.graph, isCollective);
  if (schedule === "subgroups") return;
  const hasWarpWaits = collectives.length > 0 || valuesWhere(kernel.graph, ({ op }) => op === "warpSync").length > 0;
  if (schedule === "phases" ? !hasWarpWaits : collectives.length === 0) return;
  const wordRows = collectives.reduce((most, { data }) => Math.max(most, data.published), 0);
  const rows = wordRows + (schedule === "phases" ? 2 : Number(collectives.some(({ data }) => data.needsMembers)));
  const bankBytes = 4 * rows * alignUp(kernel.threads, 32);
  const banks = schedule === "exchange" && 2 * bankBytes + shared.bytes + 256 <= target.maxWorkgroupBytes ? 2 : 1;
  kernel.exchangeShape = { wordRows, rows, banks };
  Object.assign(exchange, { used: true, written: true, writable: true, bytes: banks * bankBytes });
  const reason = target.warpSubgroups ? "the phase loop cannot use subgroups" : "the device has no subgroups of 32";
  for (const { place } of collectives)
    kernel.note("warp-exchange", place, `lanes trade values through memory, as ${reason}`);
}

export function publish(b: Builder, { args, data }: ValueOf<"collective">): void {
  for (let row = 0; row < data.published; row++) b.effect("exchange_publish", "void", row, args[1 + row]);
}

export function callCollective(
  kernel: Kernel,
  b: Builder,
  { args, data, type }: ValueOf<"collective">,
  members: Value,
): Value {
  const fn = (kernel.schedule === "subgroups" && data.subgroupFn) || data.fn;
  return b.effect(fn, type, members, b.and(b.graph.threadIndex(kernel.threads), 31), ...args.slice(1));
}

export function lowerLockstep(kernel: Kernel): void {
  const usesSubgroups = kernel.schedule === "subgroups";
  rewrite(kernel.graph, (b, value) => {
    if (value.op === "lockstep" && usesSubgroups) return b.zero("void");
    // WGSL can order memory only for the whole workgroup.
    if (value.op === "lockstep" || value.op === "warpSync") {
      const barrier = b.emit("barrier", "void", [], undefined);
      if (kernel.storageBarriers.has(value)) kernel.storageBarriers.add(barrier);
      return barrier;
    }
    if (!isCollective(value)) return undefined;
    const {
      args: [mask],
      data: { needsMembers },
    } = value;
    if (usesSubgroups)
      return callCollective(kernel, b, value, needsMembers ? b.effect("subgroup_members", "u32", mask) : mask);
    publish(b, value);
    if (needsMembers) b.effect("exchange_attend", "void");
    b.perform("exchangeBarrier");
    const result = callCollective(kernel, b, value, needsMembers ? b.effect("exchange_members", "u32", mask) : mask);
    if (kernel.exchangeShape.banks === 1) b.perform("exchangeBarrier");
    return result;
  });
}
