import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { createContext } from "warploom";
import { compareResults, parseLaunchFile, parseResults, runLaunchFile } from "warploom/launch";
import { canCompile } from "../../e2e/support/cuda.ts";
import { parseDiagnostics } from "../cuda/errors.ts";
import { compileCuda } from "./compile.ts";

const folder = mkdtempSync(join(tmpdir(), "warploom-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test("reads both compilers' messages", () => {
  const output = [
    "C:\\a b\\k.cu:3:7: fatal error: 'x.h' file not found",
    'k.cu(12): warning #177-D: variable "i" was declared but never referenced',
    "k.cu:4:1: note: declared here",
  ].join("\n");
  expect(parseDiagnostics(output)).toMatchObject([
    { file: "C:\\a b\\k.cu", line: 3, column: 7, severity: "error", message: "'x.h' file not found" },
    { file: "k.cu", line: 12, column: 1, severity: "warning" },
  ]);
});

test("says what to install when there is no compiler", async () => {
  await expect(compileCuda("k.cu", { compiler: join(folder, "absent") })).rejects.toThrow("brew install llvm");
});

for (const compiler of ["nvcc", "clang"]) {
  test.runIf(await canCompile(compiler))(`${compiler}: a file's name never reaches a shell`, async () => {
    const header = write("a header.h", "");
    const source = '#include "a header.h"\n__global__ void k() {}';
    expect((await compileCuda(write("-a; b'c.cu", source), { compiler })).dependencies).toContain(header);
    await compileCuda(write("$(touch warploom-marker).cu", source), { compiler }).catch(() => {});
    expect(existsSync("warploom-marker")).toBe(false);
  });

  test.runIf(await canCompile(compiler))(`${compiler}: two files share functions and variables`, async () => {
    const library = write("library.cu", "__device__ int calls; __device__ int twice(int x) { calls++; return 2 * x; }");
    const user = write(
      "user.cu",
      `extern __device__ int calls; __device__ int twice(int);
      static __device__ int own = 5;
      static __global__ void k(int* out) { out[0] = twice(own++); out[1] = calls; }
      void* keep = (void*)k;`,
    );
    using context = await createContext({ device: "emulator" });
    const options = { compiler, flags: compiler === "nvcc" ? ["-rdc=true"] : [] };
    const module = await context.loadModule([await compileCuda(user, options), await compileCuda(library, options)]);
    const out = context.allocate(Int32Array, 2);
    context.queue.launch(module.kernel("k"), { grid: 1, block: 1 }, [out]);
    expect([...(await out.read())]).toEqual([10, 1]);
  });
}

test.runIf(await canCompile("nvcc"))(
  "nvcc keeps each file's definitions to itself, and the error names the flag",
  async () => {
    const compile = (name, text) => compileCuda(write(name, text), { compiler: "nvcc" });
    const helper = (factor) => `__device__ int scale(int x) { return ${factor} * x; }`;
    using context = await createContext({ device: "emulator" });
    const { kernels } = await context.loadModule([
      await compile("two.cu", `${helper(2)} extern "C" __global__ void two(int* out) { out[0] = scale(5); }`),
      await compile("three.cu", `${helper(3)} extern "C" __global__ void three(int* out) { out[1] = scale(5); }`),
      await compile(
        "none.cu",
        `__device__ int scale(int); extern "C" __global__ void none(int* out) { *out = scale(5); }`,
      ),
    ]);
    const out = context.allocate(Int32Array, 2);
    for (const kernel of [kernels.two, kernels.three]) context.queue.launch(kernel, { grid: 1, block: 1 }, [out]);
    expect([...(await out.read())]).toEqual([10, 15]);
    expect(() => context.queue.launch(kernels.none, { grid: 1, block: 1 }, [out])).toThrow("-rdc=true");
  },
);

describe.runIf(await canCompile("clang"))("clang with no toolkit", () => {
  test.each([
    "basic-black-scholes",
    "library-device-malloc",
    "library-printf",
    "library-texture-linear",
    "memory-uchar4-blend",
    "number-atomics",
    "number-dp4a",
    "warp-match-and-reduce",
  ])("%s gives NVIDIA's result", async (name) => {
    const path = (file) => `e2e/corpus/programs/${name}/${file}`;
    const file = parseLaunchFile(readFileSync(path("case.json")));
    let stdout = "";
    using context = await createContext({ device: "emulator", onPrint: (text) => (stdout += text) });
    const module = await context.loadModule((await compileCuda(path("kernel.cu"), { compiler: "clang" })).ptx);
    const { buffers } = await runLaunchFile(context, file, { module });
    expect(compareResults(file, { buffers, stdout }, parseResults(readFileSync(path("expected.json"))))).toEqual([]);
  });

  test("takes a whole program, with halves and mixed overloads", async () => {
    const source = `
      #include <cuda_runtime.h>
      #include <cuda_fp16.h>
      #include <cassert>
      #include <iostream>
      __global__ void mixed(float* out, unsigned big) {
        assert(out);
        half2 pair = __hfma2(__floats2half2_rn(1.5f, 2049), __float2half2_rn(2), make_half2(0.25, 1));
        out[0] = min(out[0] + 0.75f, 0.5f), out[1] = max(big, 1), out[2] = std::sqrt(out[2] + 9);
        out[3] = pair.x, out[4] = -pair.y / half(2);
      }
      int main() {
        float* out;
        cudaMalloc(&out, 20);
        mixed<<<1, 1>>>(out, 0);
        std::cout << cudaGetErrorString(cudaDeviceSynchronize());
      }`;
    using context = await createContext({ device: "emulator" });
    const module = await context.loadModule((await compileCuda(write("whole.cu", source), { compiler: "clang" })).ptx);
    const out = context.allocate(Float32Array, 5);
    context.queue.launch(module.kernel("mixed"), { grid: 1, block: 1 }, [out, 2 ** 31]);
    expect([...(await out.read())]).toEqual([0.5, 2 ** 31, 3, 3.25, -2048]);
  });
});
