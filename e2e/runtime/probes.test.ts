/** What a context finds out about a real device, as it is and behind imitations of other implementations. */
import { expect, onTestFinished, test } from "vitest";
import { createContext } from "warploom";
import { findGpu } from "../../src/webgpu/gpu.ts";
import { subgroupsActAsWarps } from "../../src/webgpu/probes/subgroups.ts";
import { imitate, type Quirk, quirks } from "../support/quirks.ts";

async function requestDevice(list: Quirk[] = []) {
  const adapter = await (await findGpu()).requestAdapter();
  const requiredFeatures = (["subgroups", "subgroup-size-control"] as GPUFeatureName[]).filter((name) =>
    adapter.features.has(name),
  );
  const device = imitate(await adapter.requestDevice({ requiredFeatures }), list);
  const uncaptured = [];
  device.onuncapturederror = ({ error }) => uncaptured.push(error.message);
  onTestFinished(() => {
    device.destroy();
    expect(uncaptured).toEqual([]);
  });
  return device;
}

async function workaroundsOf(list: Quirk[]) {
  using context = await createContext({ device: await requestDevice(list) });
  return context.traits.workarounds as string[];
}

/** Messages arrive a turn after their flags. */
const lateMessages: Quirk = (wgsl) => wgsl.replace("cells[id.x], turn)", "cells[id.x], turn - 1u)");

test.each([
  ["Safari", quirks.safari, ["guardRoots", "lockInsteadOfSwap", "limitVariables"]],
  ["Adreno", quirks.adreno, ["avoidArrayValues"]],
  ["fast maths and weak ordering", [...quirks["fast-maths"], lateMessages], ["hideFloatBits", "refuseFences"]],
])("%s turns on the workarounds for it, and no error reaches the application", async (_, list, needed) => {
  const own = await workaroundsOf([]);
  expect(own.filter((name) => name !== "hideNegations" && name !== "hideFloatBits")).toEqual([]);
  expect(new Set(await workaroundsOf(list))).toEqual(new Set([...own, ...needed]));
});

test("subgroups count as warps only at their true width", async () => {
  const device = await requestDevice();
  const width = device.adapterInfo.subgroupMinSize;
  const sizeControl = device.features.has("subgroup-size-control");
  expect(await subgroupsActAsWarps(device, { width, sizeControl, invocations: 64 })).toBe(true);
  expect(await subgroupsActAsWarps(device, { width: width / 2, sizeControl: false, invocations: 64 })).toBe(false);
  expect(await subgroupsActAsWarps(device, { width: 256, sizeControl: true, invocations: 256 })).toBe(false);
});

test("subgroups whose lanes stay apart after a branch do not count as warps", async () => {
  const apart = "{ expect_lanes(whole); atomicAdd(&probe.sink, 1u); }";
  const device = await requestDevice([
    (wgsl) => wgsl.replace(/(return_early\(lane\);)\s*expect_lanes\(whole\);/, `$1 if (lane % 3u == 0u) ${apart}`),
  ]);
  const request = { width: device.adapterInfo.subgroupMinSize, sizeControl: false, invocations: 64 };
  expect(await subgroupsActAsWarps(device, request)).toBe(false);
});
