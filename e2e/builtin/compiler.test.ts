// `warploom/cuda` in Node.
import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { createContext } from "warploom";
import { createCudaCompiler } from "warploom/cuda";
import { runProgram } from "warploom/program";
import { prepareCompiler } from "../support/prepare-compiler.ts";

await prepareCompiler();
const compiler = await createCudaCompiler();
afterAll(() => compiler.dispose());

async function outputOf(files, options = {}, runOptions = {}) {
  const { program } = await compiler.build(files, options);
  const { stdout, stderr, status } = await runProgram(program, { context: { device: "emulator" }, ...runOptions });
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
  return stdout;
}

test("compiles text to PTX, with headers, macros and warnings", async () => {
  const source = '#include "../scale.h"\n#warning mind\n__global__ void k(int* out) { *out = SCALE * N; }';
  const options = { file: "src/é k.cu", headers: { "scale.h": "#define SCALE 6" }, flags: ["-DN=7", "--frobnicate"] };
  const { ptx, warnings, diagnostics } = await compiler.compile(source, options);
  expect(warnings).toContain("ignores the option --frobnicate");
  expect(diagnostics).toMatchObject([{ file: "src/é k.cu", line: 2, severity: "warning" }]);
  using context = await createContext({ device: "emulator" });
  const out = context.allocate(Int32Array, 1);
  context.queue.launch((await context.loadModule(ptx)).kernel("k"), { grid: 1, block: 1 }, [out]);
  expect([...(await out.read())]).toEqual([42]);
});

test("--ftz=true flushes denormals", async () => {
  const { ptx } = await compiler.compile("__global__ void k(float* x) { *x *= x[1]; }", { flags: ["--ftz=true"] });
  expect(ptx).toMatch(/mul(\.rn)?\.ftz\.f32/);
});

test("builds CUDA, C++ and C together, with device code linked across files", async () => {
  const files = {
    "main.cu": `\uFEFF#include <stdio.h>\r
      extern "C" int from_c(void);
      int fromCxx();
      __device__ int twice(int);
      __global__ void k(int value) { printf("%d\\n", twice(value)); }
      int main() { k<<<1, 1>>>(from_c() + fromCxx()); return cudaDeviceSynchronize(); }`,
    "twice.cu":
      "__device__ int never(); __device__ int unused() { return never(); } __device__ int twice(int x) { return 2 * x; }",
    "a/part.c": "int from_c(void) { int class = sizeof('a'); return class; }",
    "b/part.cpp": "int fromCxx() { try { throw 17; } catch (int thrown) { return thrown; } }",
  };
  expect(await outputOf(files)).toBe("42\n");
});

test("main may take the environment", async () => {
  const files = { "main.c": "int puts(const char*); int main(int, char**, char** env) { puts(env[0]); }" };
  expect(await outputOf(files, {}, { env: { A: "b" } })).toMatch(/^\w+=/);
});

test("the C and C++ libraries behave as on Linux", { timeout: 180_000 }, async () => {
  const files = { "library.cpp": readFileSync("e2e/builtin/library.cpp") };
  const printed = await outputOf(files, {}, { args: ["--count", "2"], files: {} });
  expect(printed).toBe(readFileSync("e2e/builtin/library.txt", "utf8"));
});

test("a kernel prints to wherever standard output has been sent", async () => {
  const source = `#include <stdio.h>
    __global__ void k() { printf("device\\n"); }
    int main() { freopen("log.txt", "w", stdout); puts("host"); k<<<1, 1>>>(); return cudaDeviceSynchronize(); }`;
  const { program } = await compiler.build({ "main.cu": source });
  const { stdout, files } = await runProgram(program, { context: { device: "emulator" }, files: {} });
  expect([stdout, new TextDecoder().decode(files["log.txt"])]).toEqual(["", "host\ndevice\n"]);
});

test("a program goes on after system(), which fails and says so", async () => {
  const { program } = await compiler.build({
    "main.c": '#include <stdlib.h>\nint main() { return -system("pause"); }',
  });
  expect(await runProgram(program, { context: { device: "emulator" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cannot run "pause"'),
  });
});

describe("a mistake has its place, its cause and a remedy", () => {
  const launched = "\nint main() { k<<<1, 1>>>(0); }";
  test.each([
    ["\nint main() { return missing; }", 2, "undeclared identifier 'missing'"],
    ['#include "absent.h"', 1, "'absent.h' file not found"],
    ["__global__ void k() {}", 1, "no main function"],
    ["int f(int);\nint main() { return f(1); }", 1, "undefined symbol f(int): add the source file"],
    [`__global__ void k(int*);${launched}`, 1, "undefined kernel k(int*)"],
    [`__device__ int f();\n__global__ void k(int* p) { *p = f(); }${launched}`, 2, "undefined device function f()"],
    [`extern __device__ int v;\n__global__ void k(int* p) { *p = v; }${launched}`, 2, "undefined device variable v"],
    ["#include <pthread.h>\nint main() { pthread_create(0, 0, 0, 0); }", 1, "pthread_create: programs have one thread"],
    ["#include <dlfcn.h>\nint main() { dlopen(0, 0); }", 1, "dlopen: programs have one process"],
  ])("%j", async (source, line, message) => {
    await expect(compiler.build({ "main.cu": source })).rejects.toMatchObject({
      name: "CudaCompileError",
      message: expect.stringContaining(message),
      diagnostics: [{ file: "main.cu", line, severity: "error" }],
    });
  });

  test("a C function that C++ declares without its linkage", async () => {
    const files = { "a.cpp": "int f(int); int main() { return f(1); }", "b.c": "int f(int x) { return x; }" };
    await expect(compiler.build(files)).rejects.toThrow(/undefined symbol f\(int\).* declare it extern "C"/);
  });

  test("a symbol that two files define", async () => {
    const files = { "a.c": "int f(void) { return 1; } int main(void) {}", "b.c": "int f(void) { return 2; }" };
    await expect(compiler.build(files)).rejects.toThrow("duplicate symbol: f, defined in a.c, defined in b.c");
  });

  test.each([
    [() => compiler.build({}), "sources end in .cu"],
    [() => compiler.build({}, { sources: ["a.cu"] }), "no such file"],
    [() => compiler.build("int main() {}"), "expected files by name"],
    [() => compiler.compile(undefined), "must be a string or a Uint8Array, not undefined"],
    [() => compiler.compile("", { flags: "-O2" }), "flags must be an array"],
    [() => compiler.compile("", ["-O2"]), "expected options"],
  ])("a wrong call: $1", (call, message) => expect(call()).rejects.toThrow(message));
});

test("a signal stops a compilation that would not end, and leaves the compiler usable", async () => {
  const endless = "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; }\n#define A(x) x x x x x x x x\n";
  const source = `${endless}A(A(A(A(A(A(static_assert(f(16));))))))`;
  await expect(compiler.compile(source, { signal: AbortSignal.timeout(500) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect((await compiler.compile("__global__ void k() {}")).ptx).toContain(".entry _Z1kv");
});

test("a disposed compiler refuses work", async () => {
  const other = await createCudaCompiler();
  other.dispose();
  await expect(other.compile("")).rejects.toThrow("disposed");
});
