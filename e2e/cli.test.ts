import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { bundle } from "../scripts/bundle.mjs";
import { encodeNpy } from "../src/launch/npy.ts";
import { corpusRoot, findCorpusFiles } from "./support/corpus.ts";
import { canCompile } from "./support/cuda.ts";
import { prepareCompiler } from "./support/prepare-compiler.ts";

const program = resolve(`.cache/cli-${process.pid}.mjs`);
mkdirSync(".cache", { recursive: true });
writeFileSync(program, await bundle(resolve("src/cli/main.ts"), "node"));
const scratch = mkdtempSync(join(tmpdir(), "warploom-cli-é "));
afterAll(() => {
  rmSync(program);
  rmSync(scratch, { recursive: true });
});

function warploom(args, env = {}, input = "") {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    encoding: "utf8",
    input,
    env: { ...process.env, ...env },
  });
  expect(stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
  return { status, stdout, stderr };
}

const saxpy = {
  ptx: "saxpy.ptx",
  buffers: { x: { type: "f32", values: [1, 2, 3] }, y: { type: "f32", length: 3, fill: 10 } },
  launches: [
    { kernel: "saxpy", grid: [1], block: [32], args: [{ i32: 3 }, { f32: 2 }, { buffer: "x" }, { buffer: "y" }] },
  ],
  check: { y: {} },
};
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const saxpyPtx = "examples/script-page/saxpy.ptx";
const withLaunch = (changes) => ({ launches: [{ ...saxpy.launches[0], ...changes }] });
const ptxWith = (instruction) => readFileSync(saxpyPtx, "utf8").replace("ret;", `${instruction}\nret;`);

/** A folder with the saxpy case, changed as given. Returns a function that names files in it. */
function caseWith(changes = {}, files = {}) {
  const folder = mkdtempSync(join(scratch, "case-"));
  cpSync("examples/script-page", folder, { recursive: true });
  const all = { "case.json": JSON.stringify({ ...saxpy, ...changes }), ...files };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), content);
  return (name = "case.json") => join(folder, name);
}

describe("a whole program", () => {
  const source = "int main(int count, char** words) { return count + N; }";

  test("is built and run under a Makefile's name, and a flag that comes too late is pointed out", async () => {
    await prepareCompiler();
    const file = caseWith({}, { "main.c": source });
    expect(warploom(["build", file("main.c"), "-DN=5", "-o", file("app")]).status).toBe(0);
    expect(warploom(["run", file("app"), "-DN=9", "--device", "emulator", "--", "word"])).toMatchObject({
      status: 7,
      stderr: expect.stringContaining("is already compiled, so -DN=9 changes nothing"),
    });
    expect(warploom(["build", "-DN=5", "-o", file("main.c"), file("main.c")]).status).toBe(2);
    expect(readFileSync(file("main.c"), "utf8")).toBe(source);
  }, 600_000);

  test("in the debugger, a line number alone stays in its file", async () => {
    await prepareCompiler();
    const kernel = (name) => `__global__ void ${name}(int x) {\n  x++;\n}\n`;
    const file = caseWith(
      {},
      {
        "a.cu": `${kernel("a")}void more();\nint main() { a<<<1, 1>>>(0); more(); return cudaDeviceSynchronize(); }`,
        "b.cu": `${kernel("b")}void more() { b<<<1, 1>>>(0); }`,
      },
    );
    const { stdout } = warploom(["debug", file("a.cu"), file("b.cu")], {}, "break 2\ncontinue\ncontinue\n");
    expect(stdout.match(/^breakpoint 1: \w+,|exited with status 0/gm)).toEqual([
      "breakpoint 1: a,",
      "exited with status 0",
    ]);
  }, 600_000);

  test("is told where its arguments go", () => {
    expect(warploom(["run", "main.cu", "1024"]).stderr).toMatch(/1024 is not a .cu.*arguments after --/);
  });
});

describe("run", () => {
  test.each(findCorpusFiles(["programs/basic-"]))("$name gives NVIDIA's result on WebGPU", ({ folder, ptx }) => {
    const outcome = warploom(["run", join(folder, "case.json"), "--device", "webgpu", "--ptx", join(folder, ptx)]);
    expect(outcome).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("the results match") });
  });

  test("--record writes the expected.json that later runs compare with, and a failed run keeps it", () => {
    const file = caseWith({}, { "expected.json": "stale" });
    const run = (...flags) => warploom(["run", file(), "--device", "emulator", ...flags]);
    expect(run("--record")).toMatchObject({ status: 0, stderr: expect.stringContaining("wrote") });
    writeFileSync(file("trap.ptx"), ptxWith("trap;"));
    expect(run("--record", "--ptx", file("trap.ptx")).status).toBe(1);
    expect(JSON.parse(readFileSync(file("expected.json"), "utf8"))).toEqual({
      device: "PTX emulator",
      buffers: { y: floats(12, 14, 16).toString("base64") },
      stdout: "",
    });
    expect(run()).toMatchObject({ status: 0, stderr: expect.stringContaining("the results match") });
  });

  test("prints only printf's text on standard output", () => {
    const folder = join(corpusRoot, "programs/library-printf");
    const { status, stdout } = warploom(["run", join(folder, "case.json"), "--device", "emulator"]);
    expect(status).toBe(0);
    const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")).stdout;
    expect(stdout.split("\n").sort()).toEqual(expected.split("\n").sort());
  });

  test("writes the checked buffers, and previews them when nothing is expected", () => {
    const path = caseWith();
    const { status, stderr } = warploom(["run", path(), "--baseline", "--general-forms", "--out", path("out/new")]);
    expect(status).toBe(0);
    expect(stderr).toContain("y: f32[3] 12 14 16");
    expect(readFileSync(path("out/new/y.bin"))).toEqual(floats(12, 14, 16));
    expect(existsSync(path("out/new/x.bin"))).toBe(false);
  });

  test("reads and writes .npy", () => {
    const buffers = { ...saxpy.buffers, x: { type: "f32", file: "x.npy" } };
    const path = caseWith({ buffers }, { "x.npy": encodeNpy("f32", floats(5, 6, 7)) });
    expect(warploom(["run", path(), "--device", "emulator", "--out", path("."), "--npy"]).status).toBe(0);
    expect(readFileSync(path("y.npy"))).toEqual(Buffer.from(encodeNpy("f32", floats(20, 22, 24))));
  });

  test("a wrong result is status 1", () => {
    const expected = JSON.stringify({ buffers: { y: floats(12, 15, 16).toString("base64") } });
    expect(warploom(["run", caseWith({}, { "expected.json": expected })()])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("y: 1 of 3 differ, first [1] = 14, expected 15"),
    });
  });

  test.each(["webgpu", "emulator"])("a trap is status 1 on %s", (device) => {
    const path = caseWith({}, { "saxpy.ptx": ptxWith("trap;") });
    expect(warploom(["run", path(), "--device", device])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/saxpy.ptx:\d+: .*trap/),
    });
  });

  test.each(["webgpu", "emulator"])("a variable that nothing defines is status 2 on %s", (device) => {
    const ptx = ptxWith("st.global.u32 [absent], 1;").replace(".visible", ".extern .global .u32 absent[];\n.visible");
    expect(warploom(["run", caseWith({}, { "saxpy.ptx": ptx })(), "--device", device])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/saxpy.ptx:\d+:\d+: .* absent is declared .extern but not defined\n {2}note: load/),
    });
  });

  test("--sanitize finds a race that a plain run lets pass", () => {
    const args = [{ i32: 64 }, { f32: 2 }, { buffer: "y", offset: 128 }, { buffer: "y" }];
    const path = caseWith({
      buffers: { y: { type: "f32", length: 96, iota: [1, 1] } },
      ...withLaunch({ block: [64], args }),
    });
    expect(warploom(["run", path(), "--device", "emulator"]).status).toBe(0);
    expect(warploom(["run", path(), "--sanitize"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/race/i),
    });
  });

  test.runIf(process.platform === "linux")("only auto falls back when there is no adapter", () => {
    const noDriver = { VK_ICD_FILENAMES: join(scratch, "none"), VK_DRIVER_FILES: join(scratch, "none") };
    const path = caseWith();
    expect(warploom(["run", path()], noDriver)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("emulator"),
    });
    expect(warploom(["run", path(), "--device", "webgpu"], noDriver).status).toBe(2);
  });
});

test.runIf(await canCompile())("a .cu file is compiled first", () => {
  const path = caseWith({ ptx: "saxpy.cu" }, { "bad.cu": "\nnonsense" });
  expect(warploom(["run", path()])).toMatchObject({ status: 0, stderr: expect.stringContaining("12 14 16") });
  expect(warploom(["compile", path("bad.cu")])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/bad.cu[:(]2/),
  });
});

test("the built-in compiler takes -I and -D, and writes PTX", () => {
  const source = "#include <factor.h>\n__global__ void k(int* out) { *out = FACTOR * N; }";
  const path = caseWith({}, { "k.cu": source, "factor.h": "#define FACTOR 1001" });
  const args = ["compile", path("k.cu"), "-I", path("."), "-DN=7", "-o", path("k.ptx")];
  expect(warploom(args, { WARPLOOM_CUDA_COMPILER: "builtin" })).toMatchObject({ status: 0, stdout: "" });
  expect(readFileSync(path("k.ptx"), "utf8")).toMatch(/\.entry _Z1kPi.*\b7007\b/s);
}, 180_000);

describe("bad input is status 2, with its cause", () => {
  test.each([
    [() => ["run"], "missing required argument"],
    [() => ["run", caseWith()(), "--device", "cuda"], "auto, webgpu, emulator"],
    [() => ["run", caseWith()(), "--device", "webgpu", "--sanitize"], "--sanitize runs on the emulator"],
    [() => ["run", "absent.json"], "cannot read absent.json: no such file or directory"],
    [() => ["run", saxpyPtx], "this command takes a launch file"],
    [() => ["run", caseWith({ launches: 1 })()], "launches: must be a list"],
    [() => ["run", caseWith(withLaunch({ kernel: "daxpy" }))()], "no kernel daxpy"],
    [() => ["run", caseWith(withLaunch({ args: [] }))()], "takes 4 arguments"],
    [() => ["run", caseWith({}, { "saxpy.ptx": ptxWith("add.u32;") })()], "saxpy.ptx:"],
    [() => ["run", caseWith({ buffers: { ...saxpy.buffers, z: { type: "f64", length: 1e12, fill: 1 } } })()], "bytes"],
    [
      () => [
        "run",
        caseWith({ buffers: { "../y": saxpy.buffers.y }, launches: [], check: { "../y": {} } })(),
        "--out",
        scratch,
      ],
      "not a file name",
    ],
    [() => ["compile", saxpyPtx, "--block", "0"], "1 to 3 sizes"],
    [() => ["compile", saxpyPtx, "--kernel", "daxpy"], "daxpy"],
  ])("%#", (args, cause) => {
    expect(warploom(args())).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

test("compile prints WGSL for the block shape", () => {
  const { status, stdout } = warploom(["compile", saxpyPtx, "--kernel", "saxpy", "--block", "96", "--baseline"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/@workgroup_size\(96\b/);
});

test("inspect lists parameters, and what cannot run", () => {
  const path = caseWith({}, { "saxpy.ptx": ptxWith("wgmma.fence.sync.aligned;") });
  const { status, stdout } = warploom(["inspect", path("saxpy.ptx")]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/kernel saxpy\n {2}parameters: u32, f32, [\s\S]*unsupported: .*wgmma/);
  expect(JSON.parse(warploom(["inspect", saxpyPtx, "--json"]).stdout).kernels).toMatchObject([{ name: "saxpy" }]);
});

test("inspect says which general forms a kernel needs, and where", () => {
  const { stdout } = warploom(["inspect", `${corpusRoot}/programs/warp-scan/nvcc.ptx`, "--baseline"]);
  expect(stdout).toMatch(/parameters: pointer[\s\S]*general form warp-exchange: .* \(at PTX line \d+, PTX/);
});

test("bench prints a JSON line for each case", () => {
  const names = ["basic-vector-add", "basic-saxpy-grid-stride"];
  const { status, stdout } = warploom([
    "bench",
    ...names.map((name) => `${corpusRoot}/programs/${name}/case.json`),
    "--json",
  ]);
  expect(status).toBe(0);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows).toEqual(names.map((name) => ({ case: name, ms: expect.toSatisfy((ms) => ms > 0) })));
});

test("devices lists WebGPU and the emulator", () => {
  expect(warploom(["devices"]).stdout).toMatch(/^webgpu: [\s\S]*^emulator: /m);
});
