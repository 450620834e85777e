import { describe, expect, test } from "vitest";
import { devices, openBench } from "./devices.ts";
import ptx from "./nvcc.ptx?raw";

describe.each(devices)("on %s", (_, options) => {
  test("a trap names its line and thread, and the context goes on", async () => {
    const { context, run } = await openBench(options);
    const out = context.allocate(Int32Array, 96);
    const fault = await run("traps", [out, 2 * 32 + 3 * 8 + 5], [8, 4], 3);
    expect(fault).toMatchObject({ kind: "trap", kernel: "traps", block: [2, 0, 0], thread: [5, 3, 0] });
    expect(ptx.split("\n")[(fault?.span.line ?? 0) - 1]).toContain("trap;");
    expect(await run("traps", [out, -1], [8, 4], 3)).toBeUndefined();
    expect([...(await out.read())]).toEqual([...Array(96).keys()]);
  });

  test.each(["ret;", "trap;"])("a stray pointer is reported with its line and thread, ahead of a %s", async (last) => {
    const { context } = await openBench(options);
    const { kernels } = await context.loadModule(`.version 8.0
      .target sm_80
      .address_size 64
      .visible .entry strays(.param .u64 cell) {
        .reg .b32 %r; .reg .b64 %pointer; .reg .pred %others;
        mov.u32 %r, %tid.x; setp.ne.u32 %others, %r, 777; @%others ret;
        ld.param.u64 %pointer, [cell]; ld.global.u64 %pointer, [%pointer];
        ld.global.u32 %r, [%pointer];
        st.global.u32 [%pointer+4], %r;
        ${last}
      }`);
    const launch = context.queue.launch(kernels.strays, { grid: 1, block: 1024 }, [context.allocate(Uint32Array, 2)]);
    await expect(launch).rejects.toMatchObject({ fault: { thread: [777, 0, 0], span: { line: 8 } } });
  });

  test("a failed assertion gives its condition, file, line and function, after what was printed", async () => {
    const { run, printed } = await openBench(options);
    expect(await run("asserts", [64], 64)).toBeUndefined();
    const fault = await run("asserts", [41], 64);
    expect(fault).toMatchObject({ kind: "assert", thread: [41, 0, 0] });
    expect(fault?.message).toBe("kernel.cu:13: void asserts(int): Assertion `threadIdx.x != limit` failed.");
    expect(printed()).toBe("about to fail\n");
  });

  test("an assertion's texts may be made at run time", async () => {
    const { run, text, printed } = await openBench(options);
    const fault = await run("asserts_with", [text("a größe"), 77]);
    expect(fault?.message).toBe("made.cu:77: größe: Assertion `a größe` failed.");
    expect(printed()).toBe("");
  });

  test("a stack that overflows is reported, and a larger one serves", async () => {
    const depth = 200;
    const small = await openBench({ ...options, stackBytes: 256 });
    const fault = await small.run("recurses", [small.context.allocate(Uint32Array, 1), depth]);
    expect(fault).toMatchObject({ kind: "stack-overflow", message: expect.stringContaining("stackBytes") });

    const large = await openBench({ ...options, stackBytes: 65536 });
    const out = large.context.allocate(Uint32Array, 1);
    expect(await large.run("recurses", [out, depth])).toBeUndefined();
    let expected = 1;
    for (let level = 1; level <= depth; level++) expected = (Math.imul(expected, 3) ^ level) >>> 0;
    expect((await out.read())[0]).toBe(expected);
  });

  test("a full log is reported, keeps the lines that fitted, and is empty for the next launch", async () => {
    const { run, printed } = await openBench({ ...options, logBytes: 1024 });
    const fault = await run("counts", [1000]);
    expect(fault).toMatchObject({ kind: "log-overflow", message: expect.stringContaining("logBytes") });
    const before = printed();
    const lines = before.split("\n").slice(0, -1);
    expect(lines.length).toBeGreaterThan(10);
    expect(lines).toEqual(lines.map((_, index) => `line ${index}`));
    expect(await run("counts", [2])).toBeUndefined();
    expect(printed()).toBe(`${before}line 0\nline 1\n`);
  });

  test("formats and strings may come from the host, or be null", async () => {
    const { context, run, text, printed } = await openBench(options);
    const result = context.allocate(Int32Array, 1);
    await run("prints", [text("%0*d %% %-7s|%.1le %#zx\n"), text("four"), result]);
    expect((await result.read())[0]).toBe(5);
    await run("prints", [text("%hd %i %s\n"), null, result]);
    await run("prints", [null, null, result]);
    expect((await result.read())[0]).toBe(-1);
    expect(printed()).toBe("-00042 % four   |2.5e+00 0x10000000000\n6 -42 (null)\n");
  });

  test("a surface read traps out of range, and between elements", async () => {
    const { context, run } = await openBench(options);
    const image = context.createImage({ width: 2, height: 1, type: "f32" }, Float32Array.of(1.5, 2.5));
    const out = context.allocate(Float32Array, 1);
    for (const x of [8, -4, 2]) expect((await run("reads_surface", [image, x, out]))?.message).toContain("surface");
    expect(await run("reads_surface", [image, 4, out])).toBeUndefined();
    expect((await out.read())[0]).toBe(2.5);
  });
});

test("WebGPU refuses a cubemap with a remedy", async () => {
  const { context, run } = await openBench({ device: "webgpu" });
  const texture = context.createImage({ width: 1, height: 1, depth: 6 }).texture();
  await expect(run("reads_cubemap", [texture, context.allocate(Float32Array, 1)])).rejects.toThrow(/cubemap.*layered/s);
});
