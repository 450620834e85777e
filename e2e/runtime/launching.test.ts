/** Modules, arguments, launches and faults: the same program on every device. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CompileError, type GraphLaunch, KernelFault, LaunchError, UsageError } from "warploom";
import { type Bench, devices, gate, one, openBench } from "./devices.ts";

describe.each(Object.entries(devices))("on %s", (_, options) => {
  let context: Bench["context"];
  let module: Bench["module"];
  let kernels: Bench["module"]["kernels"];
  let queue: Bench["context"]["queue"];
  let printed: string[];
  beforeAll(async () => {
    ({ context, module, printed } = await openBench({ ...options, logBytes: 2 ** 17 }));
    ({ kernels } = module);
    ({ queue } = context);
  });
  afterAll(() => context.dispose());

  describe("arguments", () => {
    test("views are pointers into their array", async () => {
      const x = context.upload(Float32Array.of(1, 2, 3, 4));
      queue.launch(kernels.saxpy, { grid: 1, block: 32 }, [2, 10, x, x.subarray(-2)]);
      expect(await x.read()).toEqual(Float32Array.of(1, 2, 13, 24));
    });

    test("a struct is given by its fields or by its bytes, addresses included", async () => {
      const [first, second] = [context.allocate(Float32Array, 6), context.allocate(Float32Array, 6)];
      queue.launch(kernels.unpack, one, [
        { struct: [{ i8: -3 }, { f32: 0.5 }, { i64: -7n << 32n }, first] },
        -9,
        0.25,
        true,
      ]);
      const bytes = new DataView(new ArrayBuffer(24));
      bytes.setInt8(0, 5);
      bytes.setBigUint64(16, second.address, true);
      queue.launch(kernels.unpack, one, [bytes, { i16: 2 }, { f64: 3 }, false]);
      expect(await first.read()).toEqual(Float32Array.of(-3, 0.5, -7, -9, 0.25, 1));
      expect(await second.read()).toEqual(Float32Array.of(5, 0, 0, 2, 3, 0));
    });

    test("a bigint is an address", async () => {
      const [x, y] = [context.upload(Float32Array.of(7)), context.allocate(Float32Array, 1)];
      queue.launch(kernels.saxpy, { grid: 1, block: 32 }, [1, 2, x.address, y.address]);
      expect(await y.read()).toEqual(Float32Array.of(14));
    });

    test("thirty arrays of a megabyte fit the bindings", async () => {
      const arrays = Array.from({ length: 30 }, (_, index) => {
        const array = context.allocate(Uint32Array, 2 ** 18);
        array.subarray(0, 2).fill(index);
        return array;
      });
      const out = context.allocate(Uint32Array, 2);
      queue.launch(kernels.sum_thirty, { grid: 1, block: 2 }, [{ struct: arrays }, out]);
      for (const array of arrays) array.dispose();
      expect(await out.read()).toEqual(Uint32Array.of(435, 435));
    });

    test("a texture samples its image", async () => {
      const image = context.createImage({ width: 2, height: 2 }, Float32Array.of(1, 2, 3, 4));
      const out = context.allocate(Float32Array, 3);
      queue.launch(kernels.sample, { grid: 1, block: 3 }, [image.texture({ address: "border" }), out]);
      expect(await out.read()).toEqual(Float32Array.of(3, 4, 0));
    });

    test("what does not suit the kernel throws, names the argument, and enqueues nothing", async () => {
      const x = context.upload(Float32Array.of(1));
      const disposed = context.allocate(Float32Array, 1, { label: "scores" });
      disposed.dispose();
      const refusal = (shape, args) => {
        try {
          queue.launch(kernels.saxpy, shape, args);
        } catch (error) {
          expect(error).toBeInstanceOf(LaunchError);
          return error.message;
        }
      };
      expect(refusal(one, [1, 2, x])).toBe("saxpy takes 4 arguments (u32, f32, u64, u64), not 3");
      expect(refusal(one, [1.5, 2, x, x])).toMatch(/^argument 0 of saxpy .*expected an integer of 32 bits, not 1.5$/);
      expect(refusal(one, [2 ** 32, 2, x, x])).toMatch(/integer of 32 bits/);
      expect(refusal(one, [x, 2, x, x])).toMatch(/argument 0 .*needs 4 bytes more than the parameter has/);
      expect(refusal(one, [1, undefined, x, x])).toMatch(/argument 1 .*undefined cannot be passed/);
      expect(refusal(one, [1, 2, new Float32Array(2), x])).toMatch(/argument 2 .*context.upload/);
      expect(refusal(one, [1, 2, x, { i32: 1 }])).toMatch(/argument 3 .*takes 8 bytes, not 4/);
      expect(refusal(one, [1, 2, x, disposed])).toMatch(/argument 3 .*scores was used after it was disposed/);
      expect(refusal({ grid: 1.5, block: 1 }, [1, 2, x, x])).toMatch(/grid of saxpy .* in x, not 1.5/);
      expect(refusal({ grid: 1, block: [64, 32] }, [1, 2, x, x])).toMatch(/at most 1024 threads a block, not 2048/);
      expect(refusal({ ...one, shared: 2 ** 20 }, [1, 2, x, x])).toMatch(/dynamic shared memory/);
      expect(await x.read()).toEqual(Float32Array.of(1));
    });
  });

  describe("modules", () => {
    test("variables start with their initialisers, and the host reads and writes them", async () => {
      queue.launch(kernels.scale_totals, { grid: 1, block: 4 }, []);
      module.symbol("factor", Float32Array).write(Float32Array.of(2));
      queue.launch(module.kernel("demo::scale_totals"), { grid: 1, block: 1 }, []);
      expect(await module.symbol("totals", Float32Array).read()).toEqual(Float32Array.of(6, 106, 9, 12));
    });

    test("a wrong name lists the right ones, and malformed text gives its place", async () => {
      expect(() => module.kernel("sapxy")).toThrow(/has no kernel sapxy; it has mix, saxpy/);
      expect(() => module.symbol("nothing")).toThrow(UsageError);
      await expect(context.loadModule({ ptx: ".version 8.0\nnonsense", file: "bad.ptx" })).rejects.toThrow(
        CompileError,
      );
    });
  });

  describe("stored pointers", () => {
    test("what one leads to outlives its handle while a launch waits", async () => {
      const values = [context.upload(Uint32Array.of(11)), context.upload(Uint32Array.of(22), { usage: 0 })];
      const table = context.upload(BigUint64Array.from(values, ({ address }) => address));
      const [out, blocked] = [context.allocate(Uint32Array, 2), gate()];
      queue.launch(kernels.follow, { grid: 1, block: 2, waitFor: [blocked] }, [table, out]);
      for (const array of [...values, table]) array.dispose();
      await context.createQueue().fill(context.allocate(Uint32Array, 1), 99);
      blocked.open();
      expect(await out.read()).toEqual(Uint32Array.of(11, 22));
    });

    test("one that a kernel stored can be followed by the next", async () => {
      const value = context.upload(Uint32Array.of(33), { usage: 0 });
      const [table, out] = [context.allocate(BigUint64Array, 1), context.allocate(Uint32Array, 1)];
      queue.launch(kernels.remember, one, [table, value]);
      queue.launch(kernels.follow, one, [table, out]);
      value.dispose();
      expect(await out.read()).toEqual(Uint32Array.of(33));
      await expect(queue.launch(kernels.follow, one, [table, out])).rejects.toThrow(KernelFault);
    });
  });

  describe("grids", () => {
    test.each([[[65537]], [[70000, 2]]])("each block of %j runs once", async (grid) => {
      using visits = context.allocate(Uint32Array, grid[0] * (grid[1] ?? 1));
      queue.launch(kernels.count_blocks, { grid, block: 1 }, [visits]);
      expect(new Set(await visits.read())).toEqual(new Set([1]));
    });

    test("a launch in slices covers the grid once, and reports progress", async () => {
      using visits = context.allocate(Uint32Array, 37 * 11 * 5);
      const progress: number[] = [];
      const onProgress = (done, total) => progress.push(done / total);
      queue.launch(kernels.count_blocks, { grid: [37, 11, 5], block: 1, sliceMs: 1, onProgress }, [visits]);
      expect(new Set(await visits.read())).toEqual(new Set([1]));
      expect(progress).toEqual(progress.toSorted((a, b) => a - b));
      expect(progress.at(-1)).toBe(1);
    });

    test("a signal stops one part of the way", async () => {
      using visits = context.allocate(Uint32Array, 2 ** 20);
      const controller = new AbortController();
      const control = {
        sliceMs: 1,
        signal: controller.signal,
        onProgress: () => controller.abort(new Error("enough")),
      };
      await expect(
        queue.launch(kernels.count_blocks, { grid: 2 ** 20, block: 1, ...control }, [visits]),
      ).rejects.toThrow("enough");
      expect(new Set(await visits.read())).toEqual(new Set([1, 0]));
    });

    test("two that synchronise themselves run side by side", async () => {
      const rotated = [5, 23].map((steps) => {
        const stream = queue.createStream();
        const values = context.upload(Uint32Array.from({ length: 64 }, (_, index) => index));
        stream.launch(kernels.rotate, { grid: 2, block: 32, cooperative: true }, [
          values,
          context.allocate(Uint32Array, 64),
          steps,
        ]);
        return stream.read(values);
      });
      const expected = [5, 23].map((steps) => Uint32Array.from({ length: 64 }, (_, index) => (index + steps) % 64));
      expect(await Promise.all(rotated)).toEqual(expected);
    });
  });

  describe("talking back", () => {
    test("printf arrives in launch order, however many launches and however long", async () => {
      printed.length = 0;
      queue.launch(kernels.say, { grid: 32, block: 32 }, [1000]);
      for (let line = 0; line < 150; line++) queue.launch(kernels.say, one, [line]);
      await queue.finish();
      const lines = printed.join("").trimEnd().split("\n");
      expect(new Set(lines.slice(0, 1024)).size).toBe(1024);
      expect(lines.slice(1024)).toEqual(Array.from({ length: 150 }, (_, line) => `line ${line}`));
    });

    test("a failed assert names its thread, fails its dependants and no others, and leaves the queue usable", async () => {
      const values = context.upload(Int32Array.of(1, 1, 1, 0));
      const bystander = queue.createStream();
      const failed = queue.launch(kernels.check_positive, { grid: 2, block: 2 }, [values]);
      const [dependant, independent] = [queue.read(values), bystander.read(values)];
      const error = await failed.catch((error) => error);
      expect(error).toBeInstanceOf(KernelFault);
      expect(error.fault).toMatchObject({
        kind: "assert",
        kernel: "check_positive",
        block: [1, 0, 0],
        thread: [1, 0, 0],
      });
      expect(error.message).toContain("values[thread_index()] > 0");
      await expect(dependant).rejects.toBe(error);
      expect(await independent).toEqual(await values.read());
    });

    test("the dependants of a trap change nothing", async () => {
      const x = context.upload(Uint32Array.of(1, 2, 3, 4, 5));
      const bump = () => queue.launch(kernels.mix, { grid: 1, block: 32 }, [x, x, 1, 0]);
      await bump();
      queue.launch(kernels.trap_if, one, [0]);
      bump();
      queue.launch(kernels.trap_if, one, [1]);
      bump();
      queue.launch(kernels.trap_if, one, [0]);
      queue.flush();
      x.subarray(1, 2).fill(0);
      x.subarray(2, 3).write(Uint32Array.of(9));
      queue.copy(x.subarray(3), x.subarray(4));
      bump();
      await expect(queue.finish()).rejects.toThrow(KernelFault);
      expect(await x.read()).toEqual(Uint32Array.of(1024, 2, 3, 4, 5));
    });
  });

  describe("graphs", () => {
    test("a replay runs the arguments of its own moment, and the graph keeps its memory", async () => {
      const [x, y, z] = [
        context.allocate(Float32Array, 1),
        context.allocate(Float32Array, 1),
        context.allocate(Float32Array, 1),
      ];
      let node: GraphLaunch;
      using graph = context.record((recorder) => {
        recorder.write(x, Float32Array.of(1));
        node = recorder.launch(kernels.saxpy, { grid: 1, block: 32 }, [1, 2, x, y]);
        recorder.launch(kernels.say, one, [7]);
        recorder.copy(z, y);
      });
      printed.length = 0;
      const blocked = gate();
      queue.replay(graph, { waitFor: [blocked] });
      node.setArgument(1, 100);
      x.dispose();
      queue.replay(graph);
      blocked.open();
      expect(await z.read()).toEqual(Float32Array.of(102));
      expect(printed.join("")).toBe("line 7\nline 7\n");
    });

    test("a change keeps the other arguments as they were recorded, whatever has become of them", async () => {
      const [x, y, z] = [3, 0, 0].map((value) => context.upload(Float32Array.of(value, value)));
      const [scale, shape] = [{ f32: 2 }, { grid: 1, block: [1] }];
      let node: GraphLaunch;
      using graph = context.record((recorder) => {
        node = recorder.launch(kernels.saxpy, shape, [2, scale, x, y]);
      });
      x.dispose();
      scale.f32 = 100;
      shape.block[0] = 2;
      expect(() => node.setArgument(3, "z")).toThrow(LaunchError);
      node.setArgument(3, z);
      queue.replay(graph);
      node.setShape({ grid: 2, block: 1 });
      queue.replay(graph);
      node.setArgument(2, y);
      y.fill(1);
      queue.replay(graph);
      expect(await z.read()).toEqual(Float32Array.of(14, 8));
    });
  });

  test("a profiling queue times commands in order, on the host's clock", async () => {
    const profiled = context.createQueue({ profiling: true });
    const x = context.allocate(Uint32Array, 4096);
    const before = performance.now();
    const events = [
      profiled.fill(x, 1),
      profiled.launch(kernels.mix, { grid: 128, block: 32 }, [x, x, 4096, 0]),
      profiled.hostTask(() => {}),
    ];
    expect(() => events[1].times).toThrow(UsageError);
    await profiled.finish();
    for (const { times } of events) {
      const moments = [before, times.queued, times.submitted, times.started, times.ended, performance.now()];
      expect(moments).toEqual(moments.toSorted((a, b) => a - b));
    }
    expect(events[1].times.ended).toBeGreaterThan(events[1].times.started);
    const spans = profiled.trace().traceEvents.filter(({ ph, cat }) => ph === "X" && cat !== "batch");
    expect(spans.map(({ name }) => name)).toEqual(["fill", "mix", "host task", "finish"]);
    expect(() => queue.marker().times).toThrow(/profiling: true/);
  });
});
