import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("the runner reports a wrong result, an error and a hang, and goes on", () => {
  const corpus = mkdtempSync(join(tmpdir(), "warploom-corpus-"));
  onTestFinished(() => rmSync(corpus, { recursive: true }));
  const folder = join(corpus, "add");
  cpSync("e2e/corpus/programs/basic-vector-add", folder, { recursive: true });
  const ptx = readFileSync(join(folder, "nvcc.ptx"), "utf8");
  writeFileSync(join(folder, "a-wrong.ptx"), ptx.replace("add.f32", "sub.f32"));
  writeFileSync(join(folder, "b-broken.ptx"), "nonsense");
  writeFileSync(
    join(folder, "c-endless.ptx"),
    ptx.replace("ret;", "{ .reg .u32 t; again: mov.u32 t, %clock; bra again; }"),
  );

  const flags = [
    "--corpus",
    corpus,
    "--device",
    "emulator",
    "--jobs",
    "1",
    "--timeout",
    "5",
    "--skip",
    "clang",
    "debug",
  ];
  const { status, stdout } = spawnSync(process.execPath, ["scripts/run.mjs", "e2e/runner/main.ts", ...flags], {
    encoding: "utf8",
  });
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^FAIL .* add\/a-wrong.ptx .* differ, first \[0\]/),
    expect.stringMatching(/^FAIL .* add\/b-broken.ptx {2}CompileError/),
    expect.stringMatching(/^FAIL .* add\/c-endless.ptx {2}no answer in 5 s/),
    expect.stringMatching(/^ok .* add\/nvcc.ptx/),
    expect.stringMatching(/^1 of 4 passed/),
  ]);
  expect(status).toBe(1);
});
