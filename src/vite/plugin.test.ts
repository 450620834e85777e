import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { runProgram } from "warploom/program";
import { canCompile } from "../../e2e/support/cuda.ts";
import { prepareCompiler } from "../../e2e/support/prepare-compiler.ts";
import { warploom } from "./plugin.ts";

const saxpy = readFileSync("examples/script-page/saxpy.ptx", "utf8");
const hasCompiler = await canCompile();

function project(files) {
  const root = mkdtempSync(join(tmpdir(), "warploom plugin é-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
  return root;
}

async function serve(root, options = {}) {
  const server = await createServer({
    root,
    configFile: false,
    logLevel: "silent",
    plugins: [warploom(options)],
    server: { middlewareMode: true, ws: false, watch: null },
  });
  onTestFinished(() => server.close());
  return server;
}

test("a build holds the PTX, even from a UTF-16 file", async () => {
  const root = project({
    "main.js": 'export { default } from "./k.ptx"; export { default as raw } from "./plain.ptx?raw";',
    "k.ptx": Buffer.from(`\uFEFF${saxpy}`, "utf16le"),
    "plain.ptx": "not even PTX",
  });
  const lib = { entry: "main.js", formats: ["es"], fileName: "main" };
  const [{ output }] = await build({
    root,
    configFile: false,
    logLevel: "silent",
    plugins: [warploom()],
    build: { lib, write: false },
  });
  const built = await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString("base64")}`);
  expect({ ...built }).toEqual({ default: { ptx: saxpy, file: "k.ptx" }, raw: "not even PTX" });
});

test("a whole program is built from the sources and flags that the options give it", async () => {
  await prepareCompiler();
  const root = project({
    "main.c": "int other(void); int main(void) { return other(); }",
    "other.c": "int other(void) { return STATUS; }",
  });
  const server = await serve(root, { programs: { "main.c": { sources: ["other.c"], flags: ["-DSTATUS=42"] } } });
  const { default: url } = await server.ssrLoadModule("/main.c?program");
  const program = await (await fetch(url)).arrayBuffer();
  expect((await runProgram(program, { context: { device: "emulator" } })).status).toBe(42);
}, 600_000);

test("an error in PTX carries its place for the overlay", async () => {
  const root = project({ "k.ptx": saxpy.replace("ret;", "mov.u32 %nowhere, 1;") });
  const line = saxpy.slice(0, saxpy.indexOf("ret;")).split("\n").length;
  await expect((await serve(root)).transformRequest("/k.ptx")).rejects.toMatchObject({
    message: expect.stringContaining("%nowhere"),
    loc: { file: join(root, "k.ptx"), line },
    frame: expect.stringContaining("mov.u32 %nowhere"),
  });
});

test.runIf(hasCompiler)("an error in an included header carries its place", async () => {
  const root = project({ "k.cu": '#include "scale.h"\n', "scale.h": "\n__device__ int scale() { return missing; }\n" });
  await expect((await serve(root)).transformRequest("/k.cu")).rejects.toMatchObject({
    loc: { file: join(root, "scale.h"), line: 2 },
  });
});

test.runIf(hasCompiler)("declares kernels by their C++ names, with the names of their arguments", async () => {
  const source = `
    struct Range { int first, last; };
    namespace blas { __global__ void scale(float* __restrict__ x, float factor /* by */, Range range) { x[range.last] *= factor; } }
    template <int N> __global__ void put(long long* cell, long long value) { *cell = N + value; }
    template __global__ void put<1>(long long*, long long);
    template __global__ void put<2>(long long*, long long);`;
  const root = project({ "k.cu": source, "tsconfig.json": "{}" });
  const { code } = await (await serve(root)).transformRequest("/k.cu");
  expect(code).not.toContain(root);
  const declarations = readFileSync(join(root, "k.cu.d.ts"), "utf8");
  expect(declarations).toContain(
    '"scale": [x: w.DeviceArray | bigint | null, factor: number | w.TypedScalar, range: w.Struct | ArrayBufferView | ArrayBuffer];',
  );
  expect(declarations).toContain('"put<2>": [cell: w.DeviceArray | bigint | null, value: number | bigint |');
  expect(declarations).toContain('"blas::scale"');
  expect(declarations).not.toContain('"put":');
});
