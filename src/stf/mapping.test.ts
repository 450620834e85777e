import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyPartition, anyPolicy, anyShape, mappable } from "../../e2e/stf/arbitraries.ts";
import { UsageError } from "../index.ts";
import { con, interpret, mem, par } from "./index.ts";

const limits = {
  devices: 1,
  workgroups: 40,
  invocations: 256,
  maxInvocations: 1024,
  computeUnits: 20,
  workgroupBytes: 16384,
};
const shapeOf = ({ devices, workgroups, invocations }) => [devices, workgroups, invocations];
const scopesOf = ({ levels }) => levels.map(({ scopes }) => scopes.map(({ scope, width }) => `${width} ${scope}`));

describe("amending a mapping", () => {
  const twoDevices = { ...limits, devices: 2 };

  test("level by level gives what the whole policy gives, and changes no earlier mapping", () => {
    const first = interpret(par(2, "device"), twoDevices);
    const built = first
      .withInner(par(4))
      .withInner(con(32))
      .withLevel(1, { synchronizable: true })
      .withLevel(0, { memory: 16 });
    expect(built).toEqual(interpret(par(2, "device", mem(16), con(4, con(32))), twoDevices));
    expect([built.cooperative, built.memory.system, built.lastLevelScope]).toEqual([true, 16, "invocation"]);
    expect([first.levels.length, first.lastLevelScope]).toEqual([1, "device"]);
  });

  test("refuses what cannot be mapped", () => {
    const mapping = interpret(par(2, par(2, par(2))), twoDevices);
    expect(() => mapping.withInner(par())).toThrow("more than three levels");
    expect(() => mapping.withLevel(3, {})).toThrow("has no level 3");
    expect(() => mapping.withLevel(2, { width: 2048 })).toThrow("the limit is 1024");
    expect(() => mapping.withLevel(2, { sync: true } as never)).toThrow("not sync");
  });
});

describe("interpret", () => {
  test.each([
    [par(), 1, [1, 40, 256], false, [0, 0, 0]],
    [con(), 1, [1, 20, 256], true, [0, 0, 0]],
    [par(1000), 1, [1, 4, 250], false, [0, 0, 0]],
    [con(128, mem(64)), 1, [1, 1, 128], false, [0, 0, 64]],
    [par(128, con(32, mem(64))), 2, [2, 64, 32], false, [0, 0, 64]],
    [con(8, mem(16), con(64)), 1, [1, 8, 64], true, [0, 16, 0]],
    [par(con(4, con(32))), 2, [2, 4, 32], true, [0, 0, 0]],
    [par(1000), 2, [2, 2, 250], false, [0, 0, 0]],
    [con(mem(8), par()), 2, [2, 20, 256], true, [8, 0, 0]],
  ])("maps %s on %i devices", (policy, devices, shape, cooperative, [system, device, workgroup]) => {
    const mapping = interpret(policy, { ...limits, devices });
    expect(shapeOf(mapping)).toEqual(shape);
    expect(mapping).toMatchObject({ cooperative, memory: { system, device, workgroup } });
  });

  test.each([
    [par(con(32)), [["2 device", "40 workgroup"], ["32 invocation"]]],
    [par("device", con()), [["2 device"], ["20 workgroup", "256 invocation"]]],
    [par(con(2048, "workgroup", "invocation")), [["2 device"], ["8 workgroup", "256 invocation"]]],
    [par("workgroup", par()), [["40 workgroup"], ["256 invocation"]]],
    [par(par(3, "workgroup")), [["2 device"], ["3 workgroup"]]],
    [con("invocation"), [["256 invocation"]]],
  ])("honours the scopes of %s", (policy, scopes) => {
    expect(scopesOf(interpret(policy, { ...limits, devices: 2 }))).toEqual(scopes);
  });

  test("takes automatic widths from the kernel's needs", () => {
    const kernel = { maxBlockThreads: 96, staticSharedBytes: 16000 };
    expect(shapeOf(interpret(par(par()), limits, kernel))).toEqual([1, 40, 96]);
    expect(shapeOf(interpret(par(), limits, { ...kernel, requiredBlock: [64, 1, 1] }))).toEqual([1, 40, 64]);
    expect(() => interpret(par(con(mem(400))), limits, kernel)).toThrow("would share 16400 bytes");
    expect(() => interpret(par(par(128)), limits, kernel)).toThrow("the limit is 96");
  });

  test.each([
    [par(3, par()), "a width of 3 cannot be shared equally by 2 devices"],
    [par(3, par(par())), "it needs 3 devices, and the place has 2"],
    [par(con(2048)), "2048 invocations in a workgroup, and the limit is 1024"],
    [par("invocation", par("workgroup")), 'level 1 asks for the scope "workgroup", but lies inside'],
    [par(par("device")), "no scope is left for level 0"],
    [par("invocation", par()), "no scope is left for level 1"],
    [par(2 ** 30, par(4)), "4294967296 threads"],
  ])("says why %s cannot be mapped", (policy, reason) => {
    expect(() => interpret(policy, { ...limits, devices: 2 })).toThrow(reason);
  });

  test("refuses malformed policies", () => {
    const malformed = [
      () => par(1, 2),
      () => par(-1),
      () => par(mem(0.5)),
      () => par("block"),
      () => par(undefined),
      () => par(par(par(par()))),
    ];
    for (const make of malformed) expect(make).toThrow(UsageError);
  });
});

describe("any valid policy", () => {
  const small = fc.record({
    devices: fc.integer({ min: 1, max: 3 }),
    workgroups: fc.integer({ min: 1, max: 5 }),
    invocations: fc.integer({ min: 1, max: 8 }),
    maxInvocations: fc.constant(12),
    computeUnits: fc.integer({ min: 1, max: 4 }),
    workgroupBytes: fc.constant(1024),
  });

  test("gets the widths and scopes that it asks for", () => {
    fc.assert(
      fc.property(anyPolicy, small, (policy, place) => {
        let asked = policy;
        for (const level of mappable(policy, place).levels) {
          if (asked.width) expect(level.width).toBe(asked.width);
          if (asked.scopes.length) expect(level.scopes.map(({ scope }) => scope)).toEqual(asked.scopes);
          asked = asked.inner;
        }
      }),
      { numRuns: 1000 },
    );
  });

  test("covers each index of a shape exactly once", () => {
    const partitions = fc.option(fc.tuple(anyPartition, anyPartition, anyPartition), { nil: undefined });
    fc.assert(
      fc.property(anyPolicy, small, anyShape, partitions, (policy, place, shape, chosen) => {
        const mapping = mappable(policy, place);
        const byLevel = chosen?.slice(0, mapping.levels.length);
        const visited = Array.from({ length: mapping.size }, (_, rank) => mapping.indicesOf(rank, shape, byLevel));
        const all = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => index);
        expect(visited.flat().sort((a, b) => a - b)).toEqual(all);
      }),
      { numRuns: 2000 },
    );
  });
});

test("partitions are blocked at the outer levels and cyclic innermost, unless they are named", () => {
  const mapping = interpret(par(2, par(2)), limits);
  const all = (partitions) => [0, 1, 2, 3].map((rank) => mapping.indicesOf(rank, 9, partitions));
  expect(all()).toEqual([
    [0, 2, 4],
    [1, 3],
    [5, 7],
    [6, 8],
  ]);
  expect(all([{ tiled: 2 }, "blocked"])).toEqual([
    [0, 1, 4],
    [5, 8],
    [2, 3],
    [6, 7],
  ]);
  expect(mapping.locate(3)).toEqual({ device: 0, workgroup: 1, invocation: 1, members: [1, 1] });
});
