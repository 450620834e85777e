import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { con, createTaskContext, grid, interpret, mem, par } from "warploom/stf";
import { anyPartition, anyPolicy, anyShape, mappable } from "./arbitraries.ts";
import { kernelFrom, useDevices } from "./devices.ts";

const webgpu = useDevices({ device: "webgpu", baseline: true }, { device: "webgpu" });
const emulators = useDevices(...Array(2).fill({ device: "emulator", emulator: { checkers: true } }));

const range = (length) => Array.from({ length }, (_, index) => index);

/** Runs one launch, whose argument `out` starts as zeros, and resolves to that. */
async function launch(place, policy, shape, body, given = {}) {
  const tasks = createTaskContext(place);
  const out = new Int32Array([shape].flat().reduce((a, b) => a * b));
  tasks.launch(policy, { ...given, out: tasks.data(out, { shape }).readWrite() }, body);
  await tasks.finalize();
  return [...out];
}

describe.each([
  ["WGSL", "WebGPU", webgpu, 12],
  ["CUDA", "WebGPU", webgpu, 4],
  ["CUDA", "the emulator", emulators, 50],
])("a %s body on %s", (language, _, devices, numRuns) => {
  const bodyOf = (name, wgsl) => (language === "WGSL" ? wgsl : kernelFrom(devices[0], name));

  test("is given each index once under any policy, as the mapping foretells", async () => {
    const anyPartitions = fc.option(fc.tuple(anyPartition, anyPartition, anyPartition));
    const property = async (policy, shape, count, across, chosen) => {
      const place = grid(devices.slice(0, count), across);
      const { levels } = mappable(policy, place);
      const partitions = chosen?.slice(0, levels.length);
      const written = (partitions ?? []).map((each) => `, ${each.tiled ? `tiled(${each.tiled})` : each}`).join("");
      const body = await bodyOf(
        "claim",
        `for (i in th.partition(owner${written})) { owner[i] = th.rank(); atomicAdd(&visits[i], 1); }`,
      );
      const mapping = interpret(policy, place, language === "CUDA" ? body : undefined);
      const [outer, middle, inner] = chosen?.map((each) => each.tiled ?? Number(each === "cyclic")) ?? [-1, 0, 0];
      const tasks = createTaskContext(place);
      const length = shape.reduce((a, b) => a * b);
      const [owner, visits, expected] = range(3).map(() => new Int32Array(length));
      const given = {
        owner: tasks.data(owner, { shape }).write(),
        visits: tasks.data(visits, { shape }).readWrite({ atomic: true }),
      };
      tasks.launch(policy, { outer, middle, inner, ...given }, body);
      await tasks.finalize();
      for (const rank of range(mapping.size)) {
        for (const index of mapping.indicesOf(rank, shape, partitions)) expected[index] = rank;
      }
      expect([...visits]).toEqual(Array(length).fill(1));
      expect(owner).toEqual(expected);
    };
    const anyCount = fc.integer({ min: 1, max: 2 });
    await fc.assert(fc.asyncProperty(anyPolicy, anyShape, anyCount, anyPartition, anyPartitions, property), {
      numRuns,
    });
  });

  test("knows its rank and size at each level", async () => {
    const body = await bodyOf(
      "describe",
      `let device = th.inner();
      var facts = array(th.rank(0), th.rank(1), th.size(1), device.rank(), device.size(0), device.inner().rank());
      for (var fact = 0; fact < 6; fact++) { out[th.rank() * 6 + fact] = facts[fact]; }`,
    );
    const expected = range(30).flatMap((id) => [Math.floor(id / 15), Math.floor(id / 5), 6, id % 15, 3, id % 5]);
    expect(await launch(grid(devices), par(par(3, par(5))), [30, 6], body)).toEqual(expected);
  });

  test.each([
    ["a workgroup", 1, 1],
    ["a device", 1, 3],
    ["two devices", 2, 4],
  ])("syncs over %s, and keeps its variables and storage", async (_, count, teams) => {
    const [size, steps] = [teams * 8, 5];
    const body = await bodyOf(
      "relay",
      `let team = th.inner();
      let ring = th.storage<i32>();
      let seats = team.storage<i32>();
      var value: i32 = th.rank();
      var sum = 0;
      for (var step = 0; step < i32(steps); step++) {
        ring[th.rank()] = value;
        seats[team.rank()] = value;
        th.sync();
        value = ring[(th.rank() + 1) % th.size()];
        sum += value * (step + 1) + seats[(team.rank() + 1) % team.size()];
        th.sync();
      }
      out[th.rank()] = sum;`,
    );
    const expected = range(size).map((rank) => {
      const neighbour = rank - (rank % 8) + ((rank + 1) % 8);
      return range(steps).reduce(
        (sum, step) => sum + ((rank + step + 1) % size) * (step + 1) + ((neighbour + step) % size),
        0,
      );
    });
    const policy = con(teams, mem(4 * size), con(8, mem(32)));
    expect(await launch(grid(devices.slice(0, count)), policy, size, body, { steps })).toEqual(expected);
  });

  test("has its halos refreshed at a sync across devices", async () => {
    const body = await bodyOf(
      "shift",
      `for (var step = 0.0; step < steps; step += 1) {
        for (i in th.partition(x)) { if (i + 1 < x_shape.x) { spare[i] = x[i + 1]; } else { spare[i] = -1; } }
        th.sync(1);
        for (i in th.partition(x, blocked, cyclic, blocked)) { x[i] = spare[i]; }
        th.sync();
      }`,
    );
    const tasks = createTaskContext(grid(devices, { tiled: 7 }));
    const x = tasks.data(Int32Array.from(range(40)));
    const given = { steps: 3, x: x.readWrite({ halo: 1 }), spare: tasks.data(Int32Array, 40).write() };
    tasks.launch(con(con(2, par(4))), given, body);
    expect([...(await tasks.wait(x))]).toEqual([...range(40).slice(3), -1, -1, -1]);
    await tasks.finalize();
  });

  test("is told when it reads beyond its halo", async () => {
    const body = await bodyOf("mix", "z[i] = x[min(i + i32(offset), x_shape.x - 1)];");
    const tasks = createTaskContext(grid(devices));
    const [x, z] = range(2).map(() => tasks.data(new Int32Array(10)));
    const task = tasks.parallelFor(10, { c: 0, offset: 2, x: x.read({ halo: 1 }), y: z.read(), z: z.write() }, body);
    await expect(task).rejects.toThrow("x was used outside the rows of device 0");
    await tasks.finalize();
  });
});

describe("a WGSL body that is split at its syncs", () => {
  const run = (body) => launch(webgpu[0], con(3, con(4, mem(16))), 12, body);
  const addNeighbour = "{ let seen: i32 = out[(me + 1) % 12]; th.sync(); out[me] += seen + 1; th.sync(); }";
  const afterRounds = (rounds) => Array(12).fill(2 ** rounds - 1);

  test.each([
    ["while, with continue", `var n = 0; while (n < 5) { n++; if (n % 2 == 0) { continue; } STEP }`, 3],
    [
      "loop, with continuing",
      "var n = 0u; loop { STEP let next: u32 = n + 1; continuing { n = next; break if n == 4; } }",
      4,
    ],
    ["else if", "for (var n = 0; n < 4; n++) { if (n == 0) { STEP } else if (n == 1) { STEP STEP } else { } }", 3],
    [
      "nested loops and return",
      "for (var a = 0; ; a++) { for (var b = 0; b < a; b++) { if (a == 4) { return; } STEP } }",
      6,
    ],
    ["a hidden variable", "var n = 1; { n += 1; STEP var n = false; STEP if (n) { return; } } if (n == 2) { STEP }", 3],
    [
      "constants, vectors and arrays",
      "const two = 2; var v = vec3i(1); var a: array<i32, 2>; a[1] = 5; STEP v.z++; STEP if (v.z + a[1] + two == 9) { STEP }",
      3,
    ],
    [
      "workgroup syncs among them",
      "for (var n = 0; n < 20; n++) { th.inner().sync(); switch (n) { case 1: { break; } default: { } } if (n < 12) { continue; } STEP }",
      8,
    ],
  ])("keeps the meaning of %s", async (_, body, rounds) => {
    expect(await run(`let me: i32 = th.rank(); ${body.replaceAll("STEP", addNeighbour)}`)).toEqual(afterRounds(rounds));
  });

  test.each([
    [
      "\nlet me = 11 - th.rank();\nth.sync();\nout[me] = 1;",
      "line 2: me has to outlast a sync that is wider than a workgroup, so it needs a written type",
    ],
    ["var<workgroup> lost: i32;\nth.sync();", "line 1: this variable would not outlast a wide sync"],
    ["for (i in th.partition(out)) { th.sync(); }", "threads leave a partition's loop at different times"],
    ["switch (1) { default: { th.sync(); } }", "a switch cannot sync"],
    ["if (th.rank() == 5) { return; } th.sync();", "took different paths around th.sync()"],
    [
      "fn one() -> i32 {\n  return 1;\n}\nfor (var n = 0; n < 2; n++) {\n  th.sync();\n  out[0] = missing;\n}",
      /launch:6:.*missing/s,
    ],
    ["th.sync(2);", "sync takes a level from 0 to 1"],
    ["th.storage<f32>()[0] = 1;", "level 0 has 0 bytes"],
    ["th.inner().inner().sync();", "no such inner level"],
    ["out[0] = (1;", "this ( is never closed"],
  ])("refuses %j", async (body, message) => {
    await expect(run(body)).rejects.toThrow(message);
  });
});

test("only a con level can sync", async () => {
  const relay = await kernelFrom(emulators[0], "relay");
  const policy = par(2, mem(64), con(8, mem(32)));
  await expect(launch(emulators[0], policy, 16, relay, { steps: 1 })).rejects.toThrow("only a con level can sync");
  await expect(launch(webgpu[0], policy, 16, "th.sync();")).rejects.toThrow("only a con level can sync");
});

test("a CUDA kernel whose shared memory a sync across devices would lose is refused", async () => {
  const kernel = await kernelFrom(emulators[0], "forgetful");
  await expect(launch(emulators[0], con(2, par(2)), 4, kernel)).resolves.toEqual([1, 0, 3, 2]);
  const tasks = createTaskContext(grid(emulators));
  const out = tasks.data(new Int32Array(4)).read();
  expect(() => tasks.launch(con(2, par(2)), { out }, kernel)).toThrow("move its __shared__ variables");
});

test.each([
  [{}, "x[min(i + 1, 9)] += 1;"],
  [{ atomic: true }, "atomicAdd(&x[min(i + 1, 9)], 1);"],
])("a WGSL body may not write to its halo (%j)", async (options, body) => {
  const tasks = createTaskContext(grid(webgpu));
  tasks.parallelFor(10, { x: tasks.data(new Int32Array(10)).readWrite({ halo: 1, ...options }) }, body);
  await expect(tasks.finalize()).rejects.toThrow("x was used outside the rows of device 0");
});

test("system memory starts from the application's array, and ends in it", async () => {
  const tasks = createTaskContext(grid(webgpu));
  const { policy } = interpret(con(2, mem(12)), grid(webgpu)).withInner(par(1));
  const systemMemory = Int32Array.of(10, 20, 30);
  const body = `let all = th.storage<i32>();
    all[th.rank()] += all[2];
    th.sync();
    if (th.rank() == 1) { all[2] = all[0] + all[1]; }`;
  await tasks.launch(policy, {}, body, { systemMemory });
  expect([...systemMemory]).toEqual([40, 50, 90]);
  expect(() => tasks.launch(policy, {}, body, { systemMemory: new Int32Array(2) })).toThrow("of the 12 bytes");
  await tasks.finalize();
});

test("devices may not write the same storage between syncs", async () => {
  const racing = launch(grid(webgpu), con(2, mem(4), par(1)), 2, "th.storage<i32>()[0] = th.rank() + 1; th.sync();");
  await expect(racing).rejects.toThrow("two devices changed byte 0");
});
