import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, expect, it } from "vitest";
import { bundle } from "../../scripts/bundle.mjs";

const program = resolve(`.cache/debug-${process.pid}.mjs`);
mkdirSync(".cache", { recursive: true });
writeFileSync(program, await bundle(resolve("src/cli/main.ts"), "node"));
afterAll(() => rmSync(program));

function debug(folder, commands, ...flags) {
  const args = [program, "debug", `e2e/${folder}/case.json`, ...flags];
  return spawnSync(process.execPath, args, { input: commands.join("\n"), encoding: "utf8" });
}

it("breaks, steps, watches and shows memory, code and the profile", () => {
  const commands = [
    "break kernel.cu:9 thread 3",
    "continue",
    "list",
    "print partial[2] 3",
    "print in i32 2",
    "warp %r1",
  ];
  commands.push("where", "delete 1", "next", "watch out", "continue", "print out", "continue", "profile");
  const { stdout, stderr, status } = debug("buggy/race-shared-reduction", commands);
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
  for (const expected of [
    "breakpoint 1: sum, block (0, 0, 0), thread (3, 0, 0)",
    /=> +9 +if \(t < stride\)/,
    "partial[2] = 3 4 5\nin[0] = 1 2\n",
    /31 +31,0,0 +ready +16 +31 /,
    "in basic block $L__BB0_1, pc 16 to 17",
    "step: sum, block (0, 0, 0), thread (3, 0, 0)\nsum at kernel.cu:8 ",
    "watchpoint 2: sum, block (0, 0, 0), thread (0, 0, 0)\nsum at kernel.cu:11 ",
    "all launches have finished",
    /kernel.cu:7 +256 +0 +0/,
  ]) {
    expect(stdout).toMatch(expected);
  }
});

it("stops at a fault in a later launch, and exits with 1", () => {
  const { stdout, status } = debug("buggy/freed-then-read", ["continue", "backtrace", "quit"]);
  expect(stdout).toMatch(
    /fault: consume.*\nkernel.cu:12 .*from malloc at kernel.cu:4, which has been freed[\s\S]*#0 +consume/,
  );
  expect(status).toBe(1);
});

it("runs on to the end of its input's launches, through the checkers' reports", () => {
  const { stdout, status } = debug("buggy/race-within-warp", [], "--sanitize");
  expect(stdout).toMatch(/report: rotate[\s\S]*no __syncwarp\(\) between[\s\S]*rotate failed/);
  expect(status).toBe(1);
});

it("explains a bad command and goes on", () => {
  const commands = [
    "frobnicate",
    "break nowhere",
    "print %nothing",
    "print out[99]",
    "thread 500",
    "jump 999",
    "stepi",
  ];
  const { stdout, stderr, status } = debug("buggy/race-within-warp", commands);
  expect(stderr.trim().split("\n")).toEqual(commands.slice(0, -1).map(() => expect.stringMatching(/^error: /)));
  expect(stdout).toContain("pc 1\t");
  expect(status).toBe(0);
});
