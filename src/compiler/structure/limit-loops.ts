import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import type { Value, Variable } from "../ir/ir.ts";
import { holdsBarrier, type Statement, when, withArms } from "../ir/tree.ts";

/** Faults a thread, and takes it out of its loop, once it has run `budget` iterations in all. */
export const limitLoops = definePass(
  { name: "limit-loops", needs: ["uniformBarriers"] },
  (body: Statement[], graph: Graph, budget: number): Statement[] => {
    const own: Variable = { name: "iterations", type: "u32" };
    // Loops around barriers count apart from the others, so that the whole workgroup leaves them together.
    const joint: Variable = { name: "joint_iterations", type: "u32" };
    const message = `the thread ran more than ${budget} loop iterations; raise loopBudget`;
    const limit = graph.constant("u32", Math.min(budget, 2 ** 31));

    const limited = (statement: Statement): Statement => {
      const inner = withArms(statement, (arm) => arm.map(limited));
      if (inner.kind !== "loop") return inner;
      const counter = holdsBarrier(inner) ? joint : own;
      const count = graph.create("read", "u32", [], counter);
      const perform = (value: Value): Statement => {
        // Being in a block, it counts for the whole of `main` and not only for this loop.
        value.block = graph.entry;
        value.place = inner.place;
        return { kind: "value", value };
      };
      const next = graph.create("add", "u32", [count, graph.constant("u32", 1)], undefined);
      const stop = perform(graph.create("fault", "void", [], { kind: "loop-budget", message }));
      const check = when(graph.create("ult", "bool", [limit, count], undefined), [stop, { kind: "break" }]);
      return withArms(inner, (arm) => [...arm, perform(graph.create("write", "void", [next], counter)), check]);
    };
    return body.map(limited);
  },
);
