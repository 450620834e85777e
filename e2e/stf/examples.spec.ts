import { expect, test } from "../support/test.ts";

const check = (page, name, ...devices) =>
  page.evaluate(
    async ([name, devices]) => (await import("/e2e/stf/example-checks.ts")).checkExample(name, devices),
    [name, devices],
  );

for (const device of ["webgpu", "emulator"]) {
  test(`a hierarchical sum on ${device}`, async ({ blankPage }) => {
    expect((await check(blankPage, "sum", device)).error).toBeLessThan(1e-5);
  });
}

test("Jacobi iteration converges within one launch", async ({ blankPage }) => {
  const { error, sweeps, expectedSweeps } = await check(blankPage, "jacobi", "webgpu");
  expect(sweeps).toBe(expectedSweeps);
  expect(sweeps).toBeGreaterThan(20);
  expect(error).toBeLessThan(1e-5);
});

test("conjugate gradients replay one graph", async ({ blankPage }) => {
  const { error, iterations, graphsBuilt } = await check(blankPage, "conjugateGradients", "webgpu");
  expect(error).toBeLessThan(1e-4);
  expect(iterations).toBeGreaterThan(10);
  // One sets up, and one iterates.
  expect(graphsBuilt).toBe(2);
});

test("tiled Cholesky", async ({ blankPage }) => {
  const { error, dot } = await check(blankPage, "cholesky", "webgpu");
  expect(error).toBeLessThan(1e-5);
  expect(dot.match(/label=/g)).toHaveLength(20);
  expect(dot.match(/t0 -> t\d+/g)).toEqual(["t0 -> t1", "t0 -> t3", "t0 -> t6"]);
});

for (const devices of [
  ["webgpu", "webgpu"],
  ["webgpu", "emulator"],
  ["emulator", "emulator"],
]) {
  test(`a stencil split between ${devices.join(" and ")} moves only its seams`, async ({ blankPage }) => {
    const { error, bytesMoved, leastBytes } = await check(blankPage, "stencil", ...devices);
    expect(error).toBeLessThan(1e-6);
    expect(bytesMoved).toBe(leastBytes);
  });
}
