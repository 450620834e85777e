import { expect, test } from "vitest";
import { Builder } from "../ir/builder.ts";
import { Graph } from "../ir/graph.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Statement, when } from "../ir/tree.ts";
import { Verifier } from "./verifier.ts";

function start() {
  const b = new Builder(new Graph());
  return { b, graph: b.graph, thread: b.graph.threadIndex(64) };
}

test("names the pass that left a use outside its definition's reach", () => {
  const { b, graph, thread } = start();
  let inner = thread;
  b.when(b.ult(thread, 9), () => {
    inner = b.add(thread, 1);
  });
  b.call("report_fault", inner);
  expect(() => new Verifier().check({ name: "mine" }, graph)).toThrow(
    /after mine.*uses a value that does not reach it/,
  );
});

test("holds a call to its function's signature", () => {
  const { b, graph, thread } = start();
  b.emit("call", "f32", [thread], intrinsics.sqrt);
  expect(() => new Verifier().check({ name: "mine" }, graph)).toThrow(
    "call sqrt(thread) has an operand of the wrong type",
  );
});

test("refuses a pass that needs what no pass has left, or what one has broken since", () => {
  const { graph } = start();
  const verifier = new Verifier();
  const needy = { name: "needy", needs: ["normalLoops"] } as const;
  expect(() => verifier.check(needy, graph)).toThrow("needy needs normalLoops");
  verifier.check({ name: "first", leaves: ["normalLoops"] }, graph);
  verifier.check(needy, graph);
  verifier.check({ name: "second", breaks: ["normalLoops"] }, graph);
  expect(() => verifier.check(needy, graph)).toThrow("needy needs normalLoops");
});

test("holds a later pass to what an earlier one left", () => {
  const { b, graph, thread } = start();
  const verifier = new Verifier();
  verifier.check({ name: "first", leaves: ["elementAccesses"] }, graph);
  b.store({ space: "shared", bytes: 4 }, thread, 1);
  expect(() => verifier.check({ name: "second" }, graph)).toThrow(/after second: store .* breaks elementAccesses/);
});

test("checks nested statements too", () => {
  const { b, graph, thread } = start();
  const check = (body: Statement[]) => () => new Verifier().check({ name: "mine", leaves: ["uniformBarriers"] }, body);
  const barrier: Statement = { kind: "value", value: b.emit("barrier", "void", [], undefined) };
  const isLow = graph.create("ult", "bool", [thread, b.u32(9)], undefined);
  expect(check([barrier])).not.toThrow();
  expect(check([when(isLow, [barrier])])).toThrow("uniformBarriers does not hold");
  expect(check([{ kind: "break" }])).toThrow("a break has no loop to leave");
  expect(check([when(b.ult(thread, 9), [])])).toThrow("uses a value before its definition");
});
