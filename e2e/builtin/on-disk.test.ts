// The built-in compiler on files, as the command line and Vite use it.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { runProgram } from "warploom/program";
import { ToolThreads } from "../../src/toolchain/builtin/threads.ts";
import { buildProgram, compileCuda } from "../../src/toolchain/compile.ts";
import { prepareCompiler } from "../support/prepare-compiler.ts";

await prepareCompiler();
const folder = mkdtempSync(join(tmpdir(), "warploom-sources é-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test("a build is cached until a file that it read, or looked for, changes", async () => {
  const main = write("main.c", "#include <status.h>\nint main(void) { return STATUS; }");
  const flags = ["first", "second"].map((name) => `-I${join(folder, name)}`);
  const runs = vi.spyOn(ToolThreads.prototype, "run");
  const build = async () => {
    runs.mockClear();
    const { program } = await buildProgram([main], { flags });
    return [(await runProgram(program, { context: { device: "emulator" } })).status, runs.mock.calls.length > 0];
  };
  write("second/status.h", "#define STATUS 1");
  expect(await build()).toEqual([1, true]);
  expect(await build()).toEqual([1, false]);
  write("second/status.h", "#define STATUS 2");
  expect(await build()).toEqual([2, true]);
  write("first/status.h", "#define STATUS 3");
  expect(await build()).toEqual([3, true]);
});

test("a linked folder is where it leads, for .., for #pragma once and for the cache", async () => {
  for (const version of [1, 2]) {
    write(`v${version}/status.h`, `#pragma once\nenum { STATUS = ${version} };`);
    write(`v${version}/include/api.h`, '#include "../status.h"');
  }
  write("app/status.h", "enum { STATUS = 9 };");
  write("app/shim.h", '#include "../current/status.h"');
  const main = write("app/main.c", '#include "lib/api.h"\n#include "shim.h"\nint main(void) { return STATUS; }');
  for (const version of [1, 2]) {
    for (const [link, target] of Object.entries({ "app/lib": `v${version}/include`, current: `v${version}` })) {
      rmSync(join(folder, link), { force: true });
      symlinkSync(join(folder, target), join(folder, link));
    }
    const { program } = await buildProgram([main]);
    expect((await runProgram(program, { context: { device: "emulator" } })).status).toBe(version);
  }
});

test("it is the default where there is no nvcc or clang, and lists the files that it read", async () => {
  const header = write("common/a header.h", "#define VALUE 5");
  const source = write("kernels/k.cu", '#include "../common/a header.h"\n__global__ void k(int* p) { *p = VALUE; }');
  vi.stubEnv("PATH", "").stubEnv("WARPLOOM_CUDA_COMPILER", undefined);
  const { ptx, dependencies } = await compileCuda(source).finally(() => vi.unstubAllEnvs());
  expect(dependencies).toEqual([source, header]);
  expect(ptx).toMatch(/\.file\s+\d+ "k.cu"/);
});
