import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  CompileError,
  createContext,
  defineStruct,
  type GraphLaunch,
  LaunchError,
  type Module,
  UsageError,
} from "warploom";
import { createCudaCompiler } from "warploom/cuda";
import { decodeElements, parseLaunchFile, runLaunchFile } from "warploom/launch";
import { createTaskContext } from "warploom/stf";
import { runCommandLine } from "../../src/cli/program.ts";
import { type CompiledCuda, compileCuda } from "../../src/toolchain/compile.ts";
import { devices, one } from "../runtime/devices.ts";
import { canCompile } from "../support/cuda.ts";

const path = "e2e/layouts/sim.cu";
const available = { builtin: true, clang: await canCompile("clang"), nvcc: await canCompile("nvcc") };
const context = await createContext(devices.emulator);
afterAll(() => context.dispose());

const sim = { dt: 0.5, gravity: { x: 1, y: 2 } };
const particle = { at: { x: 0, y: 0, z: 3 }, alive: 1, colour: { x: 1, y: 2, z: 3, w: 4 } };
const launch = (kernel, ...args) => context.queue.launch(kernel, one, args);
const valuesOf = async (array) => [...(await array.read())];
const withoutLayouts = (ptx) => ptx.replace(/\n\/\/ warploom-layouts.*\n$/, "");

describe.each(Object.keys(available).filter((name) => available[name]))("layouts from %s", (compiler) => {
  let compiled: CompiledCuda;
  let module: Module;
  let kernels: Module["kernels"];
  beforeAll(async () => {
    compiled = await compileCuda(path, { compiler, layouts: true });
    module = await context.loadModule(compiled.ptx);
    ({ kernels } = module);
  }, 600_000);

  test("describe every kernel, and leave the code as it was", async () => {
    expect(compiled.warnings).not.toContain("does not describe");
    expect(withoutLayouts(compiled.ptx)).toBe((await compileCuda(path, { compiler })).ptx);
  }, 600_000);

  test("name the structs and variables as the source does", () => {
    expect(Object.keys(module.structs).sort().join(" ")).toBe(
      `${compiler === "nvcc" ? "" : "Counted "}Inputs Node Packet Particle Row<short, 2> Sim float2 float3 float4 range_t`,
    );
    expect(Object.keys(module.symbols)).toEqual(expect.arrayContaining(["scene::presets", "steps", "weights"]));
    const { Sim, Particle } = module.structs;
    expect([Sim.BYTES_PER_ELEMENT, Sim.offsetOf("gravity"), Particle.BYTES_PER_ELEMENT]).toEqual([16, 8, 32]);
    expect(() => module.symbols.wieghts).toThrow(/has no variable wieghts; it has .*weights/);
    expect(() => module.structs.Sin).toThrow(/has no struct Sin; it has .*Sim/);
  });

  test("give arrays of structs and variables their types", async () => {
    const particles = context.upload(module.structs.Particle.from([particle, particle]));
    launch(kernels.step, sim, particles, context.upload(Float32Array.of(1, 2)), 2);
    expect((await valuesOf(particles)).map(({ at }) => at)).toEqual([
      { x: 0.5, y: 1, z: 3 },
      { x: 0.25, y: 0.5, z: 3 },
    ]);
    expect(await module.symbols.steps.read()).toEqual(Uint32Array.of(1));
    expect(await module.symbols.weights.read()).toEqual(Float32Array.of(1, 2, 3, 4));
    expect(module.symbol("weights").type).toBe(Uint8Array);
    const presets = module.symbols["scene::presets"];
    presets.fill(module.structs.Sim.of(sim));
    expect(await valuesOf(presets)).toEqual([sim, sim]);
    presets.fill(0);
    expect((await presets.read()).get(1).dt).toBe(0);
  });

  test("cover bases, unions, templates, packs, handles and private kernels", async () => {
    const out = context.allocate(Int32Array, 6);
    const node = { tag: 1, "Tagged::id": 2, id: 3, weight: 1, range: { low: 4, high: -5 }, next: null };
    const next = context.upload(module.structs.Node.of({ ...node, id: 6 }));
    launch(kernels.walk, { ...node, next }, out);
    expect(await valuesOf(out)).toEqual([1, 2, 3, 0x3f800000, -5, 6]);
    expect(() => launch(kernels.walk, { ...node, count: 1 }, out)).toThrow("takes either count or weight");
    expect(() => launch(kernels.walk, { ...node, weight: undefined }, out)).toThrow("node.count is missing");
    launch(kernels.sum, out, { cells: Int16Array.of(0, 100) }, 20, 3);
    expect((await out.read())[0]).toBe(123);

    const image = context.createImage({ width: 1, height: 1 }, Float32Array.of(7));
    const inputs = { values: context.upload(Float32Array.of(5)), texture: image.texture() };
    const floats = context.allocate(Float32Array, 4);
    launch(kernels.gather, inputs, floats, [10, 20], out, null);
    expect(await valuesOf(floats)).toEqual([15, 27, 0, 0]);
    expect(() => launch(kernels.gather, { ...inputs, texture: image }, floats, [0, 0], null, null)).toThrow(
      "inputs.texture must be a texture, not a DeviceImage",
    );
    launch(kernels.put, floats, 3);
    expect((await floats.read())[0]).toBe(3);
    expect(() => launch(kernels.hidden, null, 2)).toThrow("value must be a boolean, not 2");
  });

  test("explain a wrong argument in the source's names", () => {
    const floats = context.allocate(Float32Array, 8);
    const doubles = context.allocate(Float64Array, 1, { label: "masses" });
    const refusals = [
      [[{ dt: 1 }, null, floats, 0], "argument 0 of step (Sim sim): sim.gravity is missing"],
      [[{ dt: 1, gravity: { x: 1 } }, null, floats, 0], "sim.gravity.y is missing"],
      [[{ dt: 1, gravity: [1, 2, 3] }, null, floats, 0], "sim.gravity must have 2 elements, not 3"],
      [[{ ...sim, drag: 1 }, null, floats, 0], "sim has no field drag; Sim is { dt, gravity }"],
      [[{ ...sim, dt: "1" }, null, floats, 0], 'sim.dt must be a number, not "1"'],
      [[module.structs.float4.of([1, 2, 3, 4]), null, floats, 0], "sim must be a Sim, not a float4"],
      [[{ struct: [{ f32: 1 }, { f32: 0 }, { f32: 1 }] }, null, floats, 0], "sim.gravity.y no value of its type"],
      [[sim, floats, floats, 0], "particles must point to Particle elements"],
      [
        [sim, null, doubles, 0],
        "(const float *mass): mass must point to Float32Array elements, but masses holds Float64",
      ],
      [[sim, null, Float32Array.of(1), 0], "host memory cannot be passed"],
      [[sim, null, floats, 1.5], "n must be an integer of 32 bits, not 1.5"],
      [[sim, null, floats, { f32: 1 }], "this gives n no value of its type"],
      [[sim], "step takes 4 arguments (Sim sim, Particle *particles, const float *mass, int n), not 1"],
    ];
    for (const [args, message] of refusals) {
      expect(() => launch(kernels.step, ...args)).toThrow(message);
      expect(() => launch(kernels.step, ...args)).toThrow(LaunchError);
    }
  });

  test("keep the forms that need no layout, where they are right", async () => {
    const padded = { struct: [{ f32: 0.5 }, { u32: 0 }, { struct: [{ f32: 1 }, { f32: 2 }] }] };
    const plain = await context.loadModule(withoutLayouts(compiled.ptx));
    for (const { show } of [kernels, plain.kernels]) {
      for (const argument of [padded, Float32Array.of(0.5, 0, 1, 2), module.structs.Sim.of(sim)]) {
        const out = context.allocate(Float32Array, 3);
        launch(show, argument, out);
        expect(await valuesOf(out)).toEqual([0.5, 1, 2]);
      }
      const misplaced = { struct: [{ f32: 0.5 }, { struct: [{ f32: 1 }, { f32: 2 }] }] };
      expect(() => launch(show, misplaced, null)).toThrow(LaunchError);
    }
    expect(() => launch(plain.kernels.show, sim, null)).toThrow("an object needs the struct's layout");
  });

  test.each(["emulator", "webgpu"])("place a pointer in a packed struct, on %s", async (device) => {
    using own = await createContext(devices[device]);
    const { unpack } = (await own.loadModule(compiled.ptx)).kernels;
    const out = own.allocate(Int32Array, 1);
    own.queue.launch(unpack, one, [{ kind: 2, payload: own.upload(Int32Array.of(40)) }, out]);
    expect(await valuesOf(out)).toEqual([42]);
  });

  test("do not hinder a launch file, whose buffers are bytes", async () => {
    const launches = [{ kernel: "put", grid: [1], block: [1], args: [{ buffer: "out" }, { f32: 2 }] }];
    const file = parseLaunchFile(
      JSON.stringify({ buffers: { out: { type: "f32", length: 1 } }, launches, check: { out: {} } }),
    );
    const { buffers } = await runLaunchFile(context, file, { module });
    expect([...decodeElements("f32", buffers.get("out"))]).toEqual([2]);
  });

  test("serve a graph whose argument changes", async () => {
    const out = context.allocate(Float32Array, 3);
    let node: GraphLaunch;
    using graph = context.record((recorder) => {
      node = recorder.launch(kernels.show, one, [sim, out]);
    });
    node.setArgument(0, { dt: 4, gravity: [5, 6] });
    context.queue.replay(graph);
    expect(await valuesOf(out)).toEqual([4, 5, 6]);
  });
});

describe("layouts in the text", () => {
  let [ptx, other] = ["", ""];
  beforeAll(async () => {
    using compiler = await createCudaCompiler();
    ({ ptx } = await compiler.compile(readFileSync(path, "utf8"), { layouts: true }));
    const source = "struct Sim { int seed; }; __global__ void sow(Sim sim, int* out) { *out = sim.seed; }";
    ({ ptx: other } = await compiler.compile(source, { layouts: true }));
  }, 600_000);

  test("survive linking, where two structs of one name are not confused", async () => {
    for (const source of [[ptx, other], ptx + other]) {
      const { kernels, structs } = await context.loadModule(source);
      const out = context.allocate(Int32Array, 3);
      launch(kernels.show, sim, out.as(Float32Array));
      launch(kernels.sow, { seed: 9 }, out);
      expect((await out.read())[0]).toBe(9);
      expect(() => structs.Sim).toThrow("different structs named Sim");
    }
  });

  test.each([
    ['"version":1', '"version":2', "of version 2"],
    ['"offset":0', '"offset":4', "the field seed does not fit"],
    ['"size":4', '"size":8', "has other parameters"],
    ['"i32"', '"i33"', "a type is unknown"],
    ['"kernels"', '"kernels', "JSON"],
  ])("are refused if %s becomes %s", async (before, after, message) => {
    const error = await context.loadModule(other.replace(before, after)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CompileError);
    expect(error.message).toContain(message);
    expect(error.diagnostics[0].span.line).toBe(other.trimEnd().split("\n").length);
  });
});

test("the command line writes PTX with layouts, and only from CUDA", async () => {
  const folder = mkdtempSync(join(tmpdir(), "warploom-layouts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const output = join(folder, "sim.ptx");
  expect(await runCommandLine(["compile", path, "--layouts", "-o", output])).toBe(0);
  expect((await context.loadModule(readFileSync(output))).structs.Sim.offsetOf("gravity")).toBe(8);
  using printed = vi.spyOn(console, "error").mockImplementation(() => {});
  expect(await runCommandLine(["compile", output, "--layouts"])).toBe(2);
  expect(printed).toHaveBeenCalledWith(expect.stringContaining("--layouts needs the CUDA source"));
}, 600_000);

test("tasks run kernels that have layouts", async () => {
  const { ptx } = await compileCuda("e2e/stf/kernels.cu", { compiler: "builtin", layouts: true });
  const tasks = createTaskContext(context);
  const sum = tasks.data(Int32Array, 1);
  const given = { x: tasks.data(Int32Array.of(1, 2, 3, 4)).read(), sum: sum.reduce() };
  tasks.parallelFor(4, given, await tasks.loadKernel(ptx, "total"));
  expect([...(await tasks.wait(sum))]).toEqual([10]);
  await tasks.finalize();
}, 600_000);

test("a nested struct that is no vector keeps its place in a list, however the whole is aligned", async () => {
  using compiler = await createCudaCompiler();
  const { ptx } = await compiler.compile(`
    struct alignas(16) Span { float scale; struct { float low, high; } ends; };
    extern "C" __global__ void copy(Span span, Span* out) { *out = span; }
    extern "C" __global__ void last(Span span, Span* out) { out->ends.high = span.ends.high; }`);
  const { kernels } = await context.loadModule(ptx);
  for (const kernel of [kernels.copy, kernels.last]) {
    const out = context.allocate(Float32Array, 4);
    launch(kernel, { struct: [{ f32: 1 }, { struct: [{ f32: 2 }, { f32: 3 }] }] }, out);
    expect((await out.read())[2]).toBe(3);
  }
}, 600_000);

describe("declared structs", () => {
  const Pair = defineStruct("Pair", { key: "u16", values: { array: "f32", length: 2 } });

  test("stay as they were after a value is refused", () => {
    const pairs = Pair.of({ key: 1, values: [2, 3] });
    expect(() => pairs.set(0, { key: 4, values: [5, null] })).toThrow("Pair[0].values[1] must be a number, not null");
    expect(() => pairs.set(1, pairs.get(0))).toThrow("index must be an integer from 0 to 0");
    expect([...pairs]).toEqual([{ key: 1, values: [2, 3] }]);
  });

  test("are not mixed with other elements", async () => {
    const pairs = context.allocate(Pair, 2);
    expect(() => pairs.write(new Float32Array(6))).toThrow("the memory holds Pair elements, not Float32Array");
    expect(() => pairs.fill(7)).toThrow("filled with 0 or with Pair.of");
    expect(() => pairs.as(Uint8Array).subarray(2, 14).as(Pair)).toThrow("not whole Pair elements");
    const mapped = await context.queue.map(pairs);
    mapped.data.set(1, { key: 7, values: [8, 9] });
    mapped.unmap();
    expect((await pairs.as(Float32Array).read())[5]).toBe(9);
  });

  test.each([
    [{ at: "float2" }, 'the type of S.at cannot be "float2"; use a scalar such as "f32", a vector such as "f32x2"'],
    [{ at: Float32Array }, "the type of S.at cannot be a function"],
    [{ at: { array: "f32" } }, "the length of S.at must be an integer"],
    [{ at: { type: "f32", align: 12 } }, "the alignment of S.at must be a power of two"],
  ])("refuse the fields %j", (fields, message) => {
    expect(() => defineStruct("S", fields)).toThrow(message);
    expect(() => defineStruct("S", fields)).toThrow(UsageError);
  });
});
