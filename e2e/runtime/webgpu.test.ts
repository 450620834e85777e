/** What only a WebGPU device has: WGSL modules, an application's own objects, loss, and background compilation. */
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  CompileError,
  createContext,
  DeviceError,
  type GraphLaunch,
  KernelFault,
  LaunchError,
  platform,
  UsageError,
} from "warploom";
import { installWebGpu } from "warploom/node";
import { type Bench, gate, one, openBench } from "./devices.ts";
import { collectGarbage } from "./soak.ts";

async function newDevice(): Promise<GPUDevice> {
  const adapter = await (await installWebGpu()).requestAdapter();
  return adapter.requestDevice();
}

let device: GPUDevice;
let context: Bench["context"];
let kernels: Bench["module"]["kernels"];
const uncaptured: string[] = [];
beforeAll(async () => {
  device = await newDevice();
  device.addEventListener("uncapturederror", ({ error }) => uncaptured.push(error.message));
  const bench = await openBench({ device });
  context = bench.context;
  kernels = bench.module.kernels;
});
afterAll(() => {
  context.dispose();
  expect(uncaptured).toEqual([]);
});

const appBuffer = (size: number) =>
  device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });

test("devices are listed once, with the emulator last", async () => {
  const devices = await platform.devices();
  expect(devices.map(({ kind }) => kind).slice(-2)).toEqual(["webgpu", "emulator"]);
  expect(await platform.devices()).toBe(devices);
  using chosen = await createContext({ device: devices[0], baseline: true });
  expect(chosen.device).toBe(devices[0]);
  expect(chosen.limits).toMatchObject({ nativeBlockThreads: 256, maxAllocationBytes: 2 ** 27 });
  expect([...chosen.gpuDevice.features].filter((name) => name !== "core-features-and-limits")).toEqual([]);
});

describe("WGSL modules", () => {
  const wgsl = (extra = "") => `
    struct Range { first: u32, count: u32 }
    override width: u32;
    @group(1) @binding(0) var<uniform> range: Range;
    @group(0) @binding(0) var<uniform> a: f32;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> y: array<f32>;
    ${extra}
    @compute @workgroup_size(width) fn axpy(@builtin(global_invocation_id) id: vec3u) {
      let i = range.first + id.x;
      if (id.x < range.count && i < arrayLength(&y)) { y[i] += a * x[i]; }
    }`;
  const insistsOnReadOnly =
    "fn first(p: ptr<storage, array<f32>, read>) -> f32 { return p[0]; } fn used() { _ = first(&x); }";

  test.each(["", insistsOnReadOnly])("launch like PTX, on neighbours, views and overlaps (%#)", async (extra) => {
    const { axpy } = (await context.loadModule({ wgsl: wgsl(extra) })).kernels;
    const [x, y] = [context.upload(Float32Array.of(1, 2, 3, 4)), context.allocate(Float32Array, 4)];
    const shape = { grid: 1, block: 4 };
    context.queue.launch(axpy, shape, [2, x, y, { struct: [{ u32: 1 }, { u32: 3 }] }]);
    context.queue.launch(axpy, shape, [10, x.subarray(3), y.subarray(1, 2), Uint32Array.of(0, 4)]);
    context.queue.launch(axpy, shape, [1, y, y, Uint32Array.of(0, 4)]);
    expect(await y.read()).toEqual(Float32Array.of(0, 88, 12, 16));
    expect(() => context.queue.launch(axpy, { grid: 65536, block: 1 }, [1, x, y, Uint32Array.of(0, 0)])).toThrow(
      LaunchError,
    );
  });

  test("one that was built before any kernel could fault does not run after a fault", async () => {
    const fresh = await openBench({ device });
    const { queue } = fresh.context;
    const { axpy } = (await fresh.context.loadModule({ wgsl: wgsl("// fn axpy() {") })).kernels;
    const y = fresh.context.upload(Float32Array.of(1));
    const double = () => queue.launch(axpy, one, [1, y, y, Uint32Array.of(0, 1)]);
    await double();
    await queue.launch(fresh.module.kernels.trap_if, one, [0]);
    await double();
    queue.launch(fresh.module.kernels.trap_if, one, [1]);
    await expect(double()).rejects.toThrow(KernelFault);
    expect(await y.read()).toEqual(Float32Array.of(4));
    fresh.context.dispose();
  });

  test("a block that one override cannot give is refused, and so is an array for a uniform", async () => {
    const { square } = (
      await context.loadModule({
        wgsl: `override side: u32;
          @group(0) @binding(0) var<uniform> pair: vec2f;
          @group(0) @binding(1) var<storage, read_write> out: vec2f;
          @compute @workgroup_size(side, side) fn square() { out = pair; }`,
      })
    ).kernels;
    const [pair, out] = [Float32Array.of(1, 2), context.allocate(Float32Array, 2)];
    const launch = (block, first) => context.queue.launch(square, { grid: 1, block }, [first, out]);
    expect(() => launch([8, 4], pair)).toThrow("square requires a block of side x side x 1, not 8 x 4 x 1");
    expect(() => launch([4, 4], context.upload(pair))).toThrow(/argument 0 .*a uniform takes/);
    launch([4, 4], pair);
    expect(await out.read()).toEqual(pair);
  });

  test("an error has its line", async () => {
    const error = await context
      .loadModule({ wgsl: "\nfn f() { nonsense(); }", file: "mine.wgsl" })
      .catch((error) => error);
    expect(error).toBeInstanceOf(CompileError);
    expect(error.message).toMatch(/^mine.wgsl:2:/);
  });
});

describe("beside an application", () => {
  test("its buffer is used in place, and neither that nor its device is destroyed", async () => {
    const buffer = appBuffer(16);
    device.queue.writeBuffer(buffer, 0, Float32Array.of(1, 2, 3, 4));
    const guest = await openBench({ device });
    const array = guest.context.adopt(buffer, Float32Array);
    await guest.context.queue.launch(guest.module.kernels.saxpy, { grid: 1, block: 32 }, [4, 1, array, array]);
    array.dispose();
    guest.context.dispose();
    expect(await context.adopt(buffer, Float32Array).read()).toEqual(Float32Array.of(2, 4, 6, 8));
  });

  test("a buffer that cannot serve is refused, and fails nothing else", async () => {
    expect(() => context.adopt(appBuffer(12), Uint8Array)).toThrow(/multiple of 16/);
    const destroyed = appBuffer(16);
    destroyed.destroy();
    const queue = context.createQueue({ outOfOrder: true });
    const [doomed, spared] = [
      queue.read(context.adopt(destroyed, Uint8Array)),
      queue.read(context.upload(Uint8Array.of(1))),
    ];
    await expect(doomed).rejects.toThrow(UsageError);
    expect(await spared).toEqual(Uint8Array.of(1));
  });

  test("memory that is freed beside commands that WebGPU refuses still comes back zeroed", async () => {
    using guest = await createContext({ device });
    const buffer = appBuffer(16);
    const [adopted, secret] = [guest.adopt(buffer, Uint32Array), guest.upload(Uint32Array.of(42))];
    await guest.queue.copy(adopted, secret);
    buffer.destroy();
    guest.queue.marker();
    const refused = guest.queue.copy(adopted, secret);
    secret.dispose();
    await expect(refused).rejects.toThrow(DeviceError);
    expect(await guest.allocate(Uint32Array, 1).read()).toEqual(Uint32Array.of(0));
  });

  test("its device does not keep a disposed context in memory", async () => {
    const disposed = new WeakRef(await createContext({ device }));
    disposed.deref().dispose();
    await new Promise((resolve) => setTimeout(resolve));
    collectGarbage();
    expect(disposed.deref()).toBeUndefined();
  });

  test("its commands run in turn on an exported array, and an invalid one fails alone", async () => {
    const queue = context.createQueue({ outOfOrder: true });
    const array = context.allocate(Uint32Array, 4, { usage: GPUBufferUsage.VERTEX });
    const { buffer, offset, size } = array.gpuBinding;
    expect([offset, size, buffer.usage & GPUBufferUsage.VERTEX]).toEqual([0, 16, GPUBufferUsage.VERTEX]);
    const filled = queue.fill(array, 7);
    const invalid = queue.native((encoder) => encoder.clearBuffer(buffer, 1, 1));
    const cleared = queue.native((encoder) => encoder.clearBuffer(buffer, 4, 4), { waitFor: [filled], uses: [array] });
    expect(await queue.read(array, { waitFor: [cleared] })).toEqual(Uint32Array.of(7, 0, 7, 7));
    await expect(invalid).rejects.toThrow(/WebGPU refused/);
  });

  test("a graph goes into its encoder, and reports faults afterwards", async () => {
    const buffer = appBuffer(16);
    const array = context.adopt(buffer, Uint32Array);
    let trap: GraphLaunch;
    using graph = context.record((recorder) => {
      recorder.fill(array, 1);
      recorder.launch(kernels.mix, { grid: 1, block: 4 }, [array, array, 4, 0]);
      trap = recorder.launch(kernels.trap_if, one, [0]);
    });
    expect(() => graph.encode(device.createCommandEncoder())).toThrow(/not compiled yet/);
    await graph.compile();
    const frame = () => {
      const encoder = device.createCommandEncoder();
      const submitted = graph.encode(encoder);
      encoder.clearBuffer(buffer, 0, 4);
      device.queue.submit([encoder.finish()]);
      return submitted();
    };
    await frame();
    expect(await array.read()).toEqual(Uint32Array.of(0, 32, 32, 32));
    trap.setArgument(0, 1);
    await expect(frame()).rejects.toThrow(KernelFault);
  });

  test("its texture becomes an image", async () => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [3, 1], format: "bgra8unorm", usage });
    device.queue.writeTexture({ texture }, Uint8Array.of(1, 2, 255, 4, 5, 6, 0, 8, 9, 10, 255, 12), {}, [3, 1]);
    const [colour, red] = [
      context.createImage({ width: 3, channels: 4, type: "u8" }),
      context.createImage({ width: 3 }),
    ];
    for (const image of [colour, red]) context.queue.importImage(image, texture);
    expect(await colour.read()).toEqual(Uint8Array.of(255, 2, 1, 4, 0, 6, 5, 8, 255, 10, 9, 12));
    expect(await red.read()).toEqual(Float32Array.of(1, 0, 1));
  });
});

test("a kernel compiled ahead gives its WGSL, and its first launch does not wait", async () => {
  const visits = context.allocate(Uint32Array, 1);
  const { wgsl, ptxLines } = await kernels.count_blocks.compile(one, [visits]);
  expect(wgsl).toContain("@compute");
  expect(ptxLines.some((line) => line > 0)).toBe(true);
  await context.queue.finish();
  expect(context.queue.launch(kernels.count_blocks, one, [visits]).status).toBe("submitted");
});

test("a hot kernel is specialised once, and stays right when its arguments change", async () => {
  const [x, y] = [context.upload(Float32Array.of(1, 1)), context.allocate(Float32Array, 2)];
  const launch = (n, a) => context.queue.launch(kernels.saxpy, { grid: 1, block: 2 }, [n, a, x, y]);
  await launch(1, 0);
  const created = vi.spyOn(device, "createComputePipelineAsync");
  for (let a = 1; a <= 20; a++) launch(1, a);
  await context.queue.finish();
  await context.whenOptimized();
  launch(1, 100);
  launch(2, 1000);
  expect(await y.read()).toEqual(Float32Array.of(1310, 1000));
  expect(created).toHaveBeenCalledTimes(1);
  created.mockRestore();
});

test.each(["lost", "disposed"])("when the device is %s, everything pending rejects", async (how) => {
  const doomed = await openBench({ device: "webgpu" });
  const { queue } = doomed.context;
  const x = doomed.context.allocate(Uint32Array, 1);
  await x.read();
  const pending = [
    queue.createStream().read(x),
    queue.createStream().launch(doomed.module.kernels.count_blocks, one, [x]),
    queue.hostTask(() => gate()),
    queue.read(x),
    queue.finish(),
  ];
  const outcomes = Promise.allSettled(pending);
  if (how === "lost") doomed.context.gpuDevice.destroy();
  else doomed.context.dispose();
  for (const outcome of await outcomes) expect(outcome.reason).toBeInstanceOf(DeviceError);
  expect(await doomed.context.lost).toBeInstanceOf(DeviceError);
  expect(queue.healthy).toBe(false);
  expect(() => x.gpuBinding).toThrow(how === "lost" ? DeviceError : UsageError);
  await expect(async () => queue.fill(x, 1)).rejects.toThrow(how === "lost" ? DeviceError : UsageError);
});
