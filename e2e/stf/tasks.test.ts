import { describe, expect, test } from "vitest";
import { CompileError, KernelFault, UsageError } from "warploom";
import { createTaskContext, grid, par } from "warploom/stf";
import { kernelFrom, useDevices } from "./devices.ts";
import kernelsPtx from "./kernels.ptx?raw";

const webgpu = useDevices({ device: "webgpu" }, { device: "webgpu", baseline: true });
const emulators = useDevices({ device: "emulator" }, { device: "emulator" });

const scattered = (length) => Int32Array.from({ length }, (_, index) => ((index * 7919) % 10007) + 3);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

describe("parallelFor", () => {
  const wgsl = "out[(i * out_shape.y + j) * out_shape.z + k] += 100 * i + 10 * j + k;";
  const onHost = ({ out }, i, j, k) => out.set([100 * i + 10 * j + k], (i * 4 + j) * 5 + k);

  test.each([
    ["the host", () => ["host", onHost]],
    ["a device", () => [webgpu[0], wgsl]],
    ["a cyclic grid", () => [grid(webgpu, "cyclic"), wgsl]],
    [
      "a mixed grid",
      async () => [grid([webgpu[0], emulators[0]], { tiled: 2 }), await kernelFrom(webgpu[0], "coordinates")],
    ],
  ])("visits a box once on %s", async (_, choose) => {
    const [place, body] = await choose();
    const tasks = createTaskContext(place);
    const out = new Int32Array(9 * 4 * 5);
    const given = { out: tasks.data(out, { shape: [9, 4, 5] }).readWrite() };
    tasks.parallelFor({ begin: [3, 1, 2], end: [8, 3, 5] }, given, body);
    await tasks.finalize();
    const expected = out.map((_, at) => {
      const [i, j, k] = [Math.floor(at / 20), Math.floor(at / 5) % 4, at % 5];
      return i >= 3 && i < 8 && j >= 1 && j < 3 && k >= 2 ? 100 * i + 10 * j + k : 0;
    });
    expect(out).toEqual(expected);
  });

  test("covers more workgroups than one axis of a dispatch holds", async () => {
    const tasks = createTaskContext(webgpu[0]);
    const out = tasks.data(new Int32Array(3));
    const last = { i32: 65536 * 256 + 1 };
    tasks.parallelFor(
      last.i32 + 1,
      { last, out: out.readWrite() },
      "if (i >= last - 1) { out[min(2, i - last + 1)] += i; }",
    );
    expect([...(await tasks.wait(out))]).toEqual([last.i32 - 1, last.i32, 0]);
    await tasks.finalize();
  });

  test.each([
    [0, 1],
    [1, 1],
    [70_001, 1],
    [1000, 2],
  ])("reduces %i elements on %i devices with each operator", async (length, count) => {
    const values = scattered(length);
    const operators = [
      ["sum", "r += v", 0, (a, v) => a + v],
      ["product", "r *= v | 1", 1, (a, v) => Math.imul(a, v | 1)],
      ["min", "r = min(r, v)", 2 ** 31 - 1, (a, v) => Math.min(a, v)],
      ["max", "r = max(r, -v)", -(2 ** 31), (a, v) => Math.max(a, -v)],
      ["logicalAnd", "r &= i32(v != 7922)", 1, (a, v) => Number(a && v !== 7922)],
      ["logicalOr", "r |= i32(v == 7922)", 0, (a, v) => Number(a || v === 7922)],
      ["bitwiseAnd", "r &= v | 40", -1, (a, v) => a & (v | 40)],
      ["bitwiseOr", "r |= v", 0, (a, v) => a | v],
      ["bitwiseXor", "r ^= v", 0, (a, v) => a ^ v],
    ];
    const tasks = createTaskContext(grid(webgpu.slice(0, count)));
    const x = tasks.data(values).read({ halo: 0 });
    const results = operators.map(() => Int32Array.of(99));
    for (let first = 0; first < operators.length; first += 3) {
      const group = operators.slice(first, first + 3);
      const reduced = group.map(([name], at) => [`r${at}`, tasks.data(results[first + at]).reduce(name)]);
      const body = group.map(([, statement], at) => `${statement.replace(/\br\b/g, `r${at}`)};`).join("");
      tasks.parallelFor(length, { x, ...Object.fromEntries(reduced) }, `let v = x[i]; ${body}`);
    }
    await tasks.finalize();
    expect(results.map(([result]) => result)).toEqual(
      operators.map(([, , identity, combine]) => values.reduce((a, v) => combine(a, v), identity) | 0),
    );
  });

  test("reduces a vector with a custom operator, and accumulates", async () => {
    const values = Float32Array.from(scattered(3000), (value) => -value);
    const tasks = createTaskContext(webgpu[0]);
    const [best, count] = [new Float32Array(2), Uint32Array.of(5)];
    const argmax = { identity: [-Infinity, -1], combine: "larger(a, b)" };
    tasks.parallelFor(
      { begin: 1, end: 3000 },
      {
        x: tasks.data(values).read(),
        best: tasks.data(best).reduce(argmax),
        count: tasks.data(count).accumulate("sum"),
      },
      `fn larger(a: vec2f, b: vec2f) -> vec2f { return select(b, a, a.x > b.x); }
      best = larger(best, vec2(x[i], f32(i)));
      count++;`,
    );
    await tasks.finalize();
    const largest = Math.max(...values.subarray(1));
    expect([...best, ...count]).toEqual([largest, values.indexOf(largest), 3004]);
  });

  test.each([
    ["WebGPU", () => webgpu[0]],
    ["a grid of emulators", () => grid(emulators)],
  ])("reduces in CUDA on %s", async (_, choose) => {
    const values = scattered(1500);
    const tasks = createTaskContext(choose());
    const results = [new Int32Array(1), new Float64Array(1), new Uint32Array(1), new Int32Array(2)];
    const [least, most, bits, where] = results.map((result) => tasks.data(result).reduce());
    tasks.parallelFor(
      1500,
      { x: tasks.data(values).read(), least, most, bits, where },
      await kernelFrom(emulators[0], "survey"),
    );
    await tasks.finalize();
    const largest = Math.max(...values);
    const expected = [3, -1.5, values.reduce((a, b) => a ^ b), largest, values.indexOf(largest)];
    expect(results.flatMap((result) => [...result])).toEqual(expected);
  });
});

describe("data", () => {
  test("may be named twice by a task", async () => {
    const tasks = createTaskContext(webgpu[0]);
    const x = tasks.data(Float32Array.of(1, 2));
    tasks.parallelFor(2, { a: x.read(), b: x.write(), twice: true }, "b[i] = a[i] * select(1.0, 2.0, twice);");
    expect([...(await tasks.wait(x))]).toEqual([2, 4]);
    await tasks.finalize();
  });

  test("takes only its own rows' memory on each device of a grid, and gives it back", async () => {
    const before = webgpu.map(({ memoryUsage }) => memoryUsage.bytes);
    const held = () => webgpu.map(({ memoryUsage }, index) => memoryUsage.bytes - before[index]);
    const tasks = createTaskContext(grid(webgpu));
    const values = new Int32Array(1000);
    const x = tasks.data(values);
    await tasks.parallelFor(1000, { x: x.write() }, "x[i] = i;");
    expect(held()).toEqual([2000, 2000]);
    expect(tasks.statistics.transfers).toBe(0);
    await x.release();
    expect(held()).toEqual([0, 0]);
    expect(values).toEqual(values.map((_, index) => index));
    expect(() => tasks.host({ x: x.read() }, () => {})).toThrow("used after it was released");
  });

  test("serves the runtime's own commands", async () => {
    const [context] = emulators;
    const outside = context.allocate(Int32Array, 2);
    const written = context.queue.write(outside, Int32Array.of(8, 9), { waitFor: [pause(20)] });
    const tasks = createTaskContext(context, { profiling: true });
    const x = tasks.data(Int32Array, 4);
    const body = ({ x }, stream) => {
      stream.fill(x, 7);
      stream.copy(x.subarray(1, 3), outside);
    };
    tasks.task({ x: x.write() }, body, { label: "import", waitFor: [written] });
    expect([...(await tasks.wait(x))]).toEqual([7, 8, 9, 7]);
    expect(JSON.stringify(tasks.trace())).toContain("import");
    await tasks.finalize();
  });
});

describe("a call", () => {
  test.each([false, true])("takes its arguments as they are then (recorded: %s)", async (recorded) => {
    const { kernels } = await webgpu[0].loadModule({
      wgsl: `@group(0) @binding(0) var<uniform> step: vec2i;
        @group(0) @binding(1) var<storage, read_write> x: array<i32>;
        @compute @workgroup_size(1) fn add() { x[1] += step.x; }`,
    });
    const tasks = createTaskContext(webgpu[0], { recorded });
    const x = tasks.data(new Int32Array(2));
    const [n, words] = [{ i32: 0 }, new Int32Array(2)];
    tasks.host({ x: x.readWrite() }, () => pause(1));
    for (const value of [1, 10, 100]) {
      n.i32 = value;
      words[0] = value;
      tasks.parallelFor(1, { n, x: x.readWrite() }, "x[0] += n;");
      tasks.task({ x: x.readWrite() }, ({ x }, stream) =>
        stream.launch(kernels.add, { grid: 1, block: 1 }, [words, x]),
      );
    }
    expect([...(await tasks.wait(x))]).toEqual([111, 111]);
    await tasks.finalize();
  });

  test("repeats an earlier one only if all of it is the same", async () => {
    const [context] = webgpu;
    const before = context.memoryUsage.bytes;
    const tasks = createTaskContext(context);
    const [x, y] = [tasks.data(Int32Array.of(1, 2, 3, 4)), tasks.data(Int32Array.of(10, 20, 30, 40))];
    const result = tasks.data(Int32Array.of(0));
    const calls = [
      [4, 1, x, "sum", 10],
      [3, 1, x, "sum", 6],
      [{ begin: 1, end: 4 }, 1, x, "sum", 9],
      [4, 2, x, "sum", 20],
      [4, 1, y, "sum", 100],
      [4, 1, x, "max", 4],
      [4, 1, x, { identity: 0, combine: "a | b" }, 7],
    ];
    const submit = (space, i32, data, access) =>
      tasks.parallelFor(space, { n: { i32 }, v: data.read(), r: access }, "r = n * v[i];");
    for (const [space, i32, data, operator, expected] of [...calls, ...calls, ...calls]) {
      submit(space, i32, data, result.reduce(operator));
      expect((await tasks.wait(result))[0]).toBe(expected);
    }
    tasks.host({ x: x.write() }, ({ x }) => x.fill(5));
    for (let turn = 0; turn < 3; turn++) submit(4, 1, x, result.accumulate("sum"));
    await Promise.all([x.release(), y.release()]);
    expect((await tasks.wait(result))[0]).toBe(7 + 3 * 20);
    await result.release();
    expect(context.memoryUsage.bytes).toBe(before);
    await tasks.finalize();
  });

  test("of task() comes after those that its body makes, and its stream ends with its body", async () => {
    const tasks = createTaskContext(emulators[0]);
    const x = tasks.data(Int32Array, 2);
    const late = [];
    tasks.task({ x: x.write() }, (arrays, stream) => {
      tasks.host({ x: x.write() }, ({ x }) => pause(5).then(() => x.fill(1)));
      tasks.task({ x: x.readWrite() }, ({ x }, inner) => inner.fill(x, 2));
      stream.fill(arrays.x, 3);
      late.push(() => stream.fill(arrays.x, 4));
    });
    expect(late[0]).toThrow("after its body had returned");
    await tasks.fence();
    expect([...(await tasks.wait(x))]).toEqual([3, 3]);
    await tasks.finalize();
  });

  test("of parallelFor fails with an async function", async () => {
    const tasks = createTaskContext("host");
    await expect(tasks.parallelFor(2, {}, async () => {})).rejects.toThrow("must not be async");
  });
});

describe("loadKernel", () => {
  test("reads PTX that was saved as UTF-16 with CRLF", async () => {
    const tasks = createTaskContext(grid(emulators));
    const ptx = await new Blob([Buffer.from(`\ufeff${kernelsPtx.replaceAll("\n", "\r\n")}`, "utf16le")]).arrayBuffer();
    const sum = tasks.data(Int32Array, 1);
    const given = { x: tasks.data(Int32Array.of(1, 2, 3, 4)).read({ halo: 0 }), sum: sum.reduce() };
    tasks.parallelFor(4, given, await tasks.loadKernel({ ptx }, "total"));
    expect([...(await tasks.wait(sum))]).toEqual([10]);
    await tasks[Symbol.asyncDispose]();
    expect(() => tasks.data(Int32Array, 1)).toThrow("after it was finalized");
  });

  test("refuses PTX without its comments", async () => {
    const loading = createTaskContext(emulators[0]).loadKernel(kernelsPtx.replace(/\/\/.*/g, ""), "describe");
    await expect(loading).rejects.toThrow("has lost its comments");
  });
});

describe("order", () => {
  test("readers of a token overlap, and its writers do not", async () => {
    const tasks = createTaskContext("host");
    const token = tasks.token();
    const log = [];
    const step = (name, access, ms) =>
      tasks.host({ access }, async () => {
        log.push(`${name} begins`);
        await pause(ms);
        log.push(`${name} ends`);
      });
    step("a", token.write(), 5);
    step("b", token.read(), 30);
    step("c", token.read(), 0);
    step("d", token.readWrite(), 0);
    await tasks.fence();
    expect(log.join()).toBe("a begins,a ends,b begins,c begins,c ends,b ends,d begins,d ends");
  });

  test("the graph has no redundant edge, and exports as DOT", async () => {
    const tasks = createTaskContext("host");
    const [x, y] = ["x", 'the "y"'].map((label) => tasks.data(Int32Array, 1, { label }));
    const programs = [
      { x: x.write() },
      { x: x.read(), y: y.write() },
      { x: x.read() },
      { x: x.write(), y: y.read() },
      { x: x.read(), y: y.read() },
    ];
    for (const given of programs) tasks.host(given, () => {}, { label: "step" });
    expect(tasks.graph().map(({ dependencies }) => dependencies)).toEqual([[], [0], [0], [1, 2], [3]]);
    expect(tasks.toDot()).toContain('t1 [label="step (host)\\nread x\\nwrite the \\"y\\""');
    expect(tasks.toDot().match(/t\d -> t\d/g)).toEqual(["t0 -> t1", "t0 -> t2", "t1 -> t3", "t2 -> t3", "t3 -> t4"]);
    await tasks.finalize();
  });

  test("ten thousand tasks can wait for one", async () => {
    const tasks = createTaskContext(emulators[0]);
    const x = tasks.data(Int32Array, 1);
    tasks.host({ x: x.write() }, () => pause(1));
    for (let value = 1; value <= 10_000; value++)
      tasks.task({ x: x.readWrite() }, ({ x }, stream) => stream.fill(x, value));
    expect([...(await tasks.wait(x))]).toEqual([10_000]);
    expect(tasks.graph()).toHaveLength(4096);
    await tasks.finalize();
  });

  test("a recorded context holds tasks back, and replays one graph with new arguments", async () => {
    const tasks = createTaskContext(webgpu[0], { recorded: true });
    const [x, sum] = [tasks.data(new Float32Array(4)), tasks.data(new Float32Array(1))];
    const first = tasks.host({}, () => {});
    await pause(5);
    expect(first.status).toBe("pending");
    for (let a = 1; a <= 5; a++) {
      tasks.parallelFor(4, { a, x: x.readWrite() }, "x[i] += a;");
      tasks.parallelFor(4, { x: x.read(), sum: sum.accumulate("sum") }, "sum += x[i];");
      tasks.flush();
    }
    expect([...(await tasks.wait(sum))]).toEqual([4 * (1 + 3 + 6 + 10 + 15)]);
    expect(tasks.statistics).toMatchObject({ graphsBuilt: 1, graphsReplayed: 5 });
    await tasks.finalize();
  });
});

describe("failure", () => {
  test.each([
    ["WGSL that does not compile", CompileError, async () => [webgpu[0], "out[i] = nothing;"]],
    ["a kernel's fault", KernelFault, async () => [emulators[0], await kernelFrom(emulators[0], "fail")]],
    ["a function that throws", RangeError, async () => [emulators[0], () => new Array(-1)]],
  ])("%s spoils only what the task was to write", async (_, errorType, choose) => {
    const [place, body] = await choose();
    const tasks = createTaskContext(place);
    const arrays = [Int32Array.of(1, 2), Int32Array.of(3, 4), Int32Array.of(5, 6)];
    const [spoiled, mended, apart] = arrays.map((array) => tasks.data(array));
    const fill = ({ x }, stream) => stream.fill(x, 9);
    tasks.parallelFor(2, { out: spoiled.write() }, body);
    const dependant = tasks.task({ out: spoiled.read(), x: mended.write() }, fill);
    tasks.task({ x: apart.readWrite() }, fill);

    await expect(tasks.fence()).rejects.toThrow(errorType);
    expect(dependant.status).toBe("failed");
    await expect(tasks.wait(mended)).rejects.toThrow(errorType);
    tasks.task({ x: mended.write() }, fill);
    await tasks.finalize();
    expect(arrays.map((array) => [...array])).toEqual([
      [1, 2],
      [9, 9],
      [9, 9],
    ]);
  });

  test("a later task that spoiled data takes down is reported again", async () => {
    const tasks = createTaskContext("host");
    const x = tasks.data(Int32Array, 1);
    await expect(tasks.host({ x: x.write() }, () => Promise.reject(new Error("broken")))).rejects.toThrow("broken");
    await tasks.fence();
    tasks.host({ x: x.read() }, () => {});
    await expect(tasks.finalize()).rejects.toThrow("broken");
  });

  test("a call that is refused submits nothing", async () => {
    const tasks = createTaskContext(webgpu[0]);
    const values = Int32Array.of(1, 2);
    const x = tasks.data(values, { label: "x" });
    const [mix, total] = await Promise.all(["mix", "total"].map((name) => kernelFrom(emulators[0], name)));
    const [blank, cell] = [tasks.data(Int32Array, 2), tasks.data(Float32Array, 1)];
    const write = { x: x.write() };
    const refusals = [
      [() => tasks.parallelFor(2, { x }, ""), "must say how it is used"],
      [() => tasks.parallelFor(2, { x: values }, ""), "neither a number nor an access"],
      [() => tasks.parallelFor(2, { ...write, y: blank.read() }, ""), "read before any task has written it"],
      [() => tasks.parallelFor(2, { ...write, i: 1 }, ""), 'cannot be called "i"'],
      [() => tasks.parallelFor(2, { ...write, n: { i32: 0.5 } }, ""), "in range"],
      [() => tasks.parallelFor(2, { ...write, y: tasks.data(new Float64Array(1)).read() }, ""), "Float64Array"],
      [() => tasks.parallelFor([1, 2, 3, 4], write, ""), "one to three integers"],
      [() => tasks.parallelFor(2, write, "", { place: emulators[0] }), "the emulator runs no WGSL"],
      [() => tasks.parallelFor(3, write, "", { place: grid(webgpu) }), "x has 2 rows"],
      [() => tasks.parallelFor(2, write, "let p = &x;", { place: grid(webgpu) }), "so write x[index]"],
      [() => tasks.parallelFor(2, write, mix), "it takes 5 arguments, and is given x"],
      [() => tasks.parallelFor([1, 2], { x: x.read(), sum: cell.reduce() }, total), "loops over 1 axes"],
      [() => tasks.parallelFor(2, { x: x.read(), sum: cell.reduce("max") }, total), "names its own operator"],
      [() => tasks.parallelFor(2, { x: x.read(), sum: blank.reduce() }, total), "over a type of 8 bytes"],
      [() => tasks.parallelFor(2, { sum: cell.reduce() }, ""), "needs an operator"],
      [() => tasks.parallelFor(2, { x: x.read(), sum: x.reduce("sum") }, ""), "in no other way"],
      [() => cell.reduce("bitwiseOr"), "needs integers"],
      [() => cell.reduce("mean"), "cannot be reduced by"],
      [() => tasks.launch(par(), { sum: cell.reduce("sum") }, ""), "only parallelFor can reduce"],
      [() => tasks.launch(par(), write, mix), "must be a stf::hierarchy"],
      [() => tasks.launch(par(), write, "", { place: "host" }), "needs a device"],
      [() => tasks.task(write, async () => {}), "must not be async"],
      [() => createTaskContext("host").host(write, () => {}), "belongs to another task context"],
      [() => tasks.data(values, { shape: [3, 1] }), "not the shape [3, 1]"],
      [() => tasks.data(values, [1, 2]), "goes in the options"],
      [() => tasks.host(write, () => {}, { waitFor: Promise.resolve() }), "waitFor must be a list"],
      [() => tasks.trace(emulators[1]), "a device that the tasks have used"],
      [() => createTaskContext(null), "a place is a context"],
      [() => grid([webgpu[0], webgpu[0]]), "each context once"],
    ];
    for (const [call, message] of refusals) {
      expect(call).toThrow(message);
      expect(call).toThrow(UsageError);
    }
    await tasks.finalize();
    expect([tasks.graph(), [...values]]).toEqual([[], [1, 2]]);
    expect(() => tasks.host({}, () => {})).toThrow("after it was finalized");
  });
});
