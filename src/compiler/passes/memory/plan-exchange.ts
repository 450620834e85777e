import { alignUp } from "../../../ptx/types.ts";
import type { Compilation } from "../../compilation.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { createRegion, type Exchange, plainArray } from "../../ir/regions.ts";
import { hasValue, valuesWhere } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";

/** For locks, votes and the like. */
export const RESERVED_WORKGROUP_BYTES = 256;

/** The exchange that the kernel's warp operations need, if they need one. */
export function planExchange(
  graph: Graph,
  compilation: Compilation,
  { kind, hasPhases }: Schedule,
): Exchange | undefined {
  const { regions, target, threads, report } = compilation;
  const collectives = valuesWhere(graph, (value) => value.op === "collective");
  const parksWarps = hasPhases && hasValue(graph, ({ op }) => op === "warpSync");
  const offers = valuesWhere(graph, ({ data }) => data === intrinsics.exchange_publish);
  if (kind === "subgroups" || (collectives.length + offers.length === 0 && !parksWarps)) return undefined;
  const offeredRows = offers.reduce((most, { args: [row] }) => Math.max(most, row.max + 1), 0);
  const wordRows = collectives.reduce((most, { data }) => Math.max(most, data.published), offeredRows);
  const rows = wordRows + Number(collectives.some(({ data }) => data.needsMembers)) + (hasPhases ? 2 : 0);
  const bankBytes = 4 * rows * alignUp(threads, 32);
  const banks =
    !hasPhases && 2 * bankBytes + regions.shared.bytes + RESERVED_WORKGROUP_BYTES <= target.maxWorkgroupBytes ? 2 : 1;
  const reason = target.warpSubgroups
    ? "this kernel's waits cannot use subgroups"
    : "the device has no subgroups of 32";
  for (const { place } of [...collectives, ...offers])
    report.note("warp-exchange", place, `lanes trade values through memory, as ${reason}`);
  return {
    array: plainArray(createRegion("system", "exchange", banks * bankBytes), "workgroup"),
    wordRows,
    rows,
    banks,
  };
}
