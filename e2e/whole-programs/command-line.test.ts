import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { bundle } from "../../scripts/bundle.mjs";
import { buildCase } from "./support.ts";

const cli = resolve(`.cache/cli-programs-${process.pid}.mjs`);
mkdirSync(".cache", { recursive: true });
writeFileSync(cli, await bundle(resolve("src/cli/main.ts"), "node"));
const scratch = mkdtempSync(join(tmpdir(), "warploom-run-"));
afterAll(() => {
  rmSync(cli);
  rmSync(scratch, { recursive: true });
});
const [system, kernels, mishaps] = await Promise.all(
  ["system.c", "kernels.cu", "mishaps.cu"].map(async (source) => {
    const path = join(scratch, `${source.split(".")[0]}.wasm`);
    writeFileSync(path, await buildCase(source));
    return path;
  }),
);

const env = { ...process.env, PATH: "" };
const run = (args, options = {}) =>
  spawnSync(process.execPath, [cli, "run", ...args], { encoding: "utf8", env, ...options });
const start = (program, name) => spawn(process.execPath, [cli, "run", program, "--device", "emulator", "--", name]);

test("the README's program runs from its source, with nothing on the PATH", { timeout: 300_000 }, () => {
  const readme = readFileSync("README.md", "utf8");
  const [, path, printed] = /warploom -- run (\S+)\n(.*\n)/.exec(readme);
  expect(readme).toContain(readFileSync(path, "utf8"));
  expect(run([path, "--device", "webgpu"])).toMatchObject({ status: 0, stdout: printed });
});

test("arguments, input, folders and the status pass through", () => {
  const onEmulator = [system, "--device", "emulator"];
  expect(run([...onEmulator, "--", "echo", "--help", "-I", "x"]).stdout).toBe("[./system][echo][--help][-I][x]");
  const path = join(scratch, "saved");
  expect(run([...onEmulator, "--", "save", path])).toMatchObject({ status: 1, stdout: "Permission denied\n" });
  expect(run([...onEmulator, "--dir", scratch, "--", "save", path], { input: "text" }).status).toBe(0);
  expect(readFileSync(path, "utf8")).toBe("text");
});

test.each([
  ["Asia/Kolkata", "05:30 +0530\n"],
  ["Pacific/Honolulu", "14:00 -1000\n"],
  ["EST5", "19:00 EST\n"],
])("local time follows TZ=%s, with no files", (TZ, stdout) => {
  expect(run([system, "--device", "emulator", "--", "local"], { env: { TZ } })).toMatchObject({ stdout, stderr: "" });
});

test("--sanitize says what it checked, and fails on a finding", () => {
  const [clean, racy] = ["work", "races"].map((name) => run([kernels, "--sanitize", "--", name]));
  expect(clean).toMatchObject({ status: 0, stderr: "warploom: checked 2 launches and found nothing wrong\n" });
  expect(racy).toMatchObject({ status: 1, stdout: "cudaSuccess\n", stderr: expect.stringContaining("kernels.cu:8") });
});

test("--sanitize finds a total that was never cleared", () => {
  const result = run([kernels, "--sanitize", "--", "never-cleared"]);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/kernels.cu:11.*uninitialised/s) });
});

test("Ctrl+C ends an endless loop", async () => {
  const child = start(mishaps, "loop");
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});

test("a program ends when its reader leaves", async () => {
  const child = start(system, "yes");
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([141, null]);
});
