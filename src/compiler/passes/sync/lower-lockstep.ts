import type { Compilation } from "../../compilation.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { synchronises } from "../../ir/ir.ts";
import type { MemoryPlan } from "../../ir/regions.ts";
import { hasValue, rewrite } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { callCollective, publish } from "./collectives.ts";

/** Lowers the waits of the two schedules that run in lockstep. */
export const lowerLockstep = definePass(
  { name: "lower-lockstep", needs: ["expandedMatrices"], leaves: ["loweredWaits"] },
  (graph: Graph, { threads }: Compilation, { kind }: Schedule, { exchange }: MemoryPlan): void => {
    if (!hasValue(graph, (value) => synchronises(value) && value.op !== "barrier")) return;
    rewrite(graph, (b, value) => {
      const inSubgroups = kind === "subgroups";
      if (value.op === "lockstep" && inSubgroups) return b.zero("void");
      // WGSL can order memory only for the whole workgroup.
      if (value.op === "lockstep" || value.op === "warpSync") return b.emit("barrier", "void", [], value.data);
      if (value.op !== "collective") return undefined;
      const [mask] = value.args;
      const { callee, subgroupCallee = callee, needsMembers } = value.data;
      if (inSubgroups)
        return callCollective(
          b,
          subgroupCallee,
          value,
          needsMembers ? b.call("subgroup_members", mask) : mask,
          threads,
        );
      publish(b, value);
      if (needsMembers) b.call("exchange_attend");
      b.perform("exchangeBarrier");
      const result = callCollective(b, callee, value, needsMembers ? b.call("exchange_members", mask) : mask, threads);
      if (exchange?.banks === 1) b.perform("exchangeBarrier");
      return result;
    });
  },
);
