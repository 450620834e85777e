import { afterAll, describe, expect, test } from "vitest";
import { inspectPtx } from "warploom/compiler";
import { createCudaCompiler } from "warploom/cuda";
import { parseLaunchFile } from "warploom/launch";
import { buildProject } from "../build/compile.ts";
import { newProject } from "../project/project.ts";
import { execute } from "../run/execute.ts";
import { isAllClear } from "../run/outcome.ts";
import { fitLaunches, replaceLaunch } from "./fit.ts";
import { formatLaunchFile } from "./format.ts";
import { findMismatches } from "./mismatches.ts";
import { outlineOf } from "./outline.ts";

const compiler = createCudaCompiler();
afterAll(async () => (await compiler).dispose());

async function compile(content) {
  const build = await buildProject(newProject("", [{ name: "k.cu", content }]), { compiler: () => compiler });
  expect(build.problems).toEqual([]);
  const [{ ptx }] = build.modules;
  return { build, kernels: inspectPtx(ptx).kernels.map((kernel) => outlineOf(kernel, ptx, content)) };
}

const fit = (...args) => parseLaunchFile(formatLaunchFile(fitLaunches(...args)));

async function checkGuess(source) {
  const { build, kernels } = await compile(source);
  const project = { ...build.project, launch: formatLaunchFile(fit({ launches: [] }, kernels)) };
  return execute({ mode: "Check", project, build, signal: new AbortController().signal, onPrint() {} });
}

const XY = "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";
const I = "int i = blockIdx.x * blockDim.x + threadIdx.x;";

describe("a guessed launch", { timeout: 600_000 }, () => {
  test.each([
    `void flip(const float* __restrict__ in, float* out, int width, int height) { ${XY}
        if (x < width && y < height) out[y * width + x] = in[(height - 1 - y) * width + x]; }`,
    `void tiled(const double* a, double* b, int n) { ${XY} __shared__ double tile[8][8];
        tile[threadIdx.y][threadIdx.x] = a[y * n + x]; __syncthreads(); b[y * n + x] = tile[threadIdx.x][threadIdx.y]; }`,
    `void cube(float4* cells, int n) { ${XY} cells[((blockIdx.z * blockDim.z + threadIdx.z) * n + y) * n + x].w += 1; }`,
    `void mirror(double* data) { ${I} extern __shared__ double staged[];
        staged[threadIdx.x] = data[i]; __syncthreads(); data[i] = staged[blockDim.x - 1 - threadIdx.x]; }`,
    `void wide(int* data) { ${I} __shared__ int staged[256];
        staged[threadIdx.x] = data[i]; __syncthreads(); data[i] = staged[255 - threadIdx.x]; }`,
    `void rowSums(const float* m, float* sums, int rows, int cols) { ${I}
        if (i < rows) for (int c = 0; c < cols; c++) sums[i] += m[i * cols + c]; }`,
    `void gather(const int* index, const float* in, float* out, int offset) { ${I} out[i + offset] = in[index[i]]; }`,
  ])("is sound for kernel %#", async (source) => {
    const outcome = await checkGuess(`__global__ ${source}`);
    expect(outcome.problems).toEqual([]);
    expect(isAllClear(outcome)).toBe(true);
  });

  test.each(["", "__syncwarp();"])("shows a reduction with no barrier, but %j, to race across warps", async (mend) => {
    const { problems } = await checkGuess(`__global__ void sum(float* data, float* out) {
      __shared__ float s[128]; int t = threadIdx.x; s[t] = data[t]; __syncthreads();
      for (int d = blockDim.x / 2; d > 0; d /= 2) { if (t < d) s[t] += s[t + d]; ${mend} }
      if (t == 0) out[blockIdx.x] = s[0]; }`);
    expect(problems[0].message).toMatch(/no __syncthreads\(\).*another warp/);
  });
});

describe("as the code changes", { timeout: 600_000 }, () => {
  const scale = (name, parameters) => `__global__ void ${name}(${parameters}) { ${I} if (i < n) data[i] *= factor; }`;
  const mine = {
    buffers: { mine: { type: "f32", length: 7, fill: 3 }, spare: { type: "u8", length: 1 } },
    launches: [{ kernel: "scale", grid: [1], block: [7], args: [{ buffer: "mine" }, { i32: 7 }, { f32: 0.5 }] }],
  };
  const kernelsOf = async (source) => (await compile(source)).kernels;
  const original = () => kernelsOf(scale("scale", "float* data, int n, float factor"));

  test("a launch that fits is left alone, and a renamed kernel keeps it", async () => {
    expect(fit(mine, await original())).toEqual(mine);
    const renamed = await kernelsOf(scale("times", "float* data, int n, float factor"));
    expect(fit(mine, renamed, await original())).toEqual({
      ...mine,
      launches: [{ ...mine.launches[0], kernel: "times" }],
    });
  });

  test("arguments follow their parameters, and a new one is guessed", async () => {
    const changed = await kernelsOf(scale("scale", "float factor, const int* flags, float* data, int n"));
    const { launches, buffers } = fit(mine, changed, await original());
    expect(launches[0].args).toEqual([{ f32: 0.5 }, { buffer: "flags" }, { buffer: "mine" }, { i32: 7 }]);
    expect(buffers.flags).toMatchObject({ type: "i32", random: {} });
  });

  test("another kernel takes over, with inputs that vary, and only the old launch's buffers go", async () => {
    const other = await kernelsOf(
      "__global__ void copy(float* mine, float* out) { out[threadIdx.x] = mine[threadIdx.x]; }",
    );
    const buffers = {
      spare: mine.buffers.spare,
      mine: { type: "f32", length: 1024, iota: [0, 1] },
      out: { type: "f32", length: 1024 },
    };
    expect(fit(mine, other, await original())).toMatchObject({ launches: [{ kernel: "copy" }] });
    expect(fit(mine, other, await original()).buffers).toEqual(buffers);
    expect(replaceLaunch(mine, 0, other[0], other).buffers).toEqual(buffers);
  });

  test("an argument of the wrong type is warned of", async () => {
    const kernels = await original();
    const wrong = {
      buffers: { mine: { type: "i32" } },
      launches: [{ kernel: "scale", args: [{ buffer: "mine" }, { u32: 7 }, { i32: 2 }] }],
    };
    expect(findMismatches(mine, kernels)).toEqual([]);
    expect(findMismatches(wrong, kernels)).toEqual([
      expect.stringMatching(/^data of scale is declared float\* .* holds i32/),
      expect.stringMatching(/^factor of scale is declared float and is given an i32/),
    ]);
  });
});
