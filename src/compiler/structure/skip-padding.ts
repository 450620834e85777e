import type { Compilation } from "../compilation.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import type { Schedule } from "../ir/schedule.ts";
import { Flags, type Statement, when } from "../ir/tree.ts";

/** The invocations that only fill out the last warp run nothing. */
export const skipPadding = definePass(
  { name: "skip-padding", needs: ["structured"], breaks: ["uniformBarriers"] },
  (
    body: Statement[],
    graph: Graph,
    { threads, threadsPerInvocation }: Compilation,
    schedule: Schedule,
  ): Statement[] => {
    if (schedule.invocations * threadsPerInvocation === threads) return body;
    return [when(new Flags(graph).logic("ult", graph.threadIndex(threads), graph.constant("u32", threads)), body)];
  },
);
