import { readFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { createContext, UsageError } from "warploom";
import { Debugger } from "warploom/emulator";
import { parseLaunchFile, prepareLaunchFile } from "warploom/launch";
import { compileCase } from "../support/builtin.ts";

/** Enqueues a corpus case, and stops before its first instruction. */
async function enter(name, edit = (ptx) => ptx) {
  const read = (file) => readFileSync(`e2e/corpus/programs/${name}/${file}`, "utf8");
  const session = new Debugger({ stopOnEntry: true });
  const emulator = { debugger: session };
  const context = await createContext({ device: "emulator", emulator, onUnhandledError: () => {} });
  const module = await context.loadModule(await edit(read("nvcc-debug.ptx")));
  (await prepareLaunchFile(context, parseLaunchFile(read("case.json"), "case.json"), { module })).enqueue();
  await session.stopped();
  session.stopOnEntry = false;
  return { session, context, [Symbol.dispose]: () => context.dispose() };
}

const listed = (values) => values.map(({ type, name }) => `${type} ${name}`);

describe("expressions", async () => {
  const run = await enter("basic-struct-argument");
  const { thread } = await run.session.runTo({ block: [1, 2], thread: [3] }, { line: 20 });
  afterAll(() => run.context.dispose());

  it.each([
    ["c + 100 * r", "int", "267"],
    ["-7 / 2 * 10 + -7 % 2", "int", "-31"],
    ["options.sign < 0u", "bool", "false"],
    ["threadIdx.x - 4", "unsigned int", "4294967295"],
    ["1 << 31 >> 31", "int", "-1"],
    ["(unsigned char)options.shift", "unsigned char", "212"],
    ["(int)-range.y", "int", "-7"],
    ["0.1f + 0.2f", "float", "0.3"],
    ["0.1 + 0.2", "double", "0.30000000000000004"],
    ["c > 64 ? 1 : 2.5", "double", "1"],
    ["sizeof(Options) + sizeof in == 72", "bool", "true"],
    ["*(int *)&options.coefficients[2] == 0x40000000", "bool", "true"],
    ["out.data[72 * r + c]@3", "float[3]", "{9, 9, 9}"],
    ["blockDim", "dim3", "{x = 64, y = 1, z = 1}"],
    ["c / (r - 2)", "int", "<division by zero>"],
    ["in.data[1000000]", "float", "<unreadable>"],
    ["r != 2 && in.data[1000000] > 0", "bool", "false"],
  ])("%s is of type %s and is %s", (expression, type, text) => {
    expect(thread.evaluate(expression)).toMatchObject({ type, text });
  });

  it.each([
    ["c +", "expected a value"],
    ["c++", "expected an operator"],
    ["min(c, r)", "does not call functions"],
    ["options.width", "Options has no member width"],
    ["c[0]", "not an array or a pointer"],
    ["x % 2", "% does not apply to float and int"],
    ["&c", "has no address"],
    ["(".repeat(257), "at most 256 tokens"],
  ])("%s is refused", (expression, message) => {
    expect(() => thread.evaluate(expression)).toThrow(UsageError);
    expect(() => thread.evaluate(expression)).toThrow(message);
  });

  it("open into their members and elements", () => {
    const coefficients = thread.evaluate("options").children()[2];
    expect(coefficients).toMatchObject({ name: "coefficients", childCount: 5 });
    expect(coefficients.children(3).map(({ name, value }) => [name, value])).toEqual([
      ["[3]", 0.75],
      ["[4]", -0.375],
    ]);
  });
});

it("lists what is in scope, follows calls in and out, and reads a caller's variables", async () => {
  using run = await enter("control-noinline-functions");
  const { session } = run;
  await session.runTo({ block: [1], thread: [5] }, { line: 34 });
  expect(listed(session.stop.thread.sourceFrames()[0].parameters())).toEqual([
    "const int * in",
    "int * out",
    "int * remainders",
    "int n",
  ]);
  await session.step("line");
  const [callee, caller] = (await session.step("over")).thread.sourceFrames();
  expect([callee, caller].map((frame) => `${frame.function}:${frame.source.line}`)).toEqual([
    "block_stats:18",
    "centre:34",
  ]);
  expect(callee.evaluate("value").value).toBe(caller.evaluate("in[69]").value);
  expect(callee.evaluate("shared").text).toMatch(/<shared>$/);
  expect(() => callee.evaluate("i")).toThrow("there is no variable i at this point of block_stats");
  await session.step("out");
  const { thread } = await session.step("over");
  expect(thread.id).toEqual({ block: [1, 0, 0], thread: [5, 0, 0] });
  expect(listed(thread.sourceFrames()[0].locals())).toEqual([
    "Stats[64] shared",
    "int i",
    "int value",
    "Stats first",
    "int quotient",
  ]);
});

it("gives a value for each lane, and none for a lane that has left", async () => {
  using run = await enter("control-early-return");
  const stop = await run.session.runTo({ block: [4], thread: [40] }, { line: 12 });
  const values = stop.evaluateLanes("i").map((each) => each?.value);
  expect(values).toEqual(Array.from({ length: 32 }, (_, lane) => (lane < 13 ? 544 + lane : undefined)));
  expect([3, 4].map((block) => stop.blockState([block]))).toEqual(["finished", "running"]);
  expect(() => run.session.runTo({ block: [0], thread: [0] })).toThrow("that thread has finished");
});

it("stops a thread that never reaches the line just before it exits", async () => {
  using run = await enter("control-early-return");
  const { thread, place } = await run.session.runTo({ block: [4], thread: [100] }, { line: 12 });
  expect([thread.id.thread[0], place.text]).toEqual([100, expect.stringMatching(/^ret/)]);
});

it("stops only where a condition holds", async () => {
  using run = await enter("basic-vector-add");
  run.session.breakAt({ line: 4 }, { condition: "i % 300 == 99" });
  const stops = [];
  for (let stop = await run.session.continue(); stop; stop = await run.session.continue())
    stops.push(stop.thread.evaluate("i").value);
  expect(stops).toEqual([99, 399, 699, 999]);
});

it("stops and says why when a condition has no value", async () => {
  using run = await enter("basic-vector-add");
  run.session.breakAt({ line: 4 }, { condition: "i == 1001 && a[i] > 0" });
  const stop = await run.session.continue();
  expect([stop.thread.evaluate("i").value, stop.conditionError]).toEqual([1001, expect.stringContaining("unreadable")]);
});

it("moves a breakpoint into the next kernel, and keeps it until that is launched", async () => {
  using run = await enter("memory-device-variables");
  expect(run.session.breakAt({ line: 25 }, { block: [0], thread: [0] }).line).toBe(26);
  let stop = await run.session.continue();
  while (!stop) stop = await run.session.stopped();
  expect([stop.launchNumber, stop.place.function]).toEqual([3, "report"]);
});

it("loses only the names when the debug information is damaged", async () => {
  using run = await enter("basic-vector-add", (ptx) =>
    ptx.replace(/(\.section\s+\.debug_info\s*\{)[^}]*/, "$1 .b32 900\n"),
  );
  const { thread } = await run.session.runTo({ block: [1], thread: [2] }, { line: 4 });
  expect(() => thread.evaluate("i")).toThrow("the debug information cannot be read");
  expect(thread.evaluate("threadIdx.x").value).toBe(2);
  await run.session.continue();
  await run.context.queue.finish();
});

it.each([
  ["nvcc -G", (ptx) => ptx],
  ["the built-in compiler", () => compileCase({ folder: "e2e/corpus/programs/memory-generic-pointer" }, ["-G"])],
])(
  "with %s, shows what is not set yet, and names what a pointer points into",
  { timeout: 600_000 },
  async (_, edit) => {
    using run = await enter("memory-generic-pointer", edit);
    const target = { block: [2], thread: [3] };
    const { thread } = await run.session.runTo(target, { line: 10 });
    expect(thread.evaluate("tid")).toMatchObject({ value: undefined, unavailable: "not set yet" });
    const before = await run.session.runTo(target, { line: 15 });
    expect(before.thread.evaluate("own[5]").text).toBe("<not set yet>");
    const inside = await run.session.runTo(target, { line: 5 });
    expect(inside.thread.evaluate("p + 2").text).toMatch(/<own\+8>$/);
    expect(inside.thread.sourceFrames()[1].evaluate("work").text).toMatch(/<cache>$/);
  },
);
