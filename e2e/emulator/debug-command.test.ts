import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";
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

const withVariables = (name, commands) =>
  debug(`corpus/programs/${name}`, commands, "--ptx", `e2e/corpus/programs/${name}/nvcc-debug.ptx`);

it("tests a condition, and shows variables by name and type, for a thread and across its warp", () => {
  const { stdout, stderr } = withVariables("basic-struct-argument", [
    "break 21 if c == 69 && r == 8",
    "continue",
    "locals",
    "print options.coefficients",
    "print &in.data[2]",
    "warp c, threadIdx.x * 2",
    "backtrace",
    "quit",
  ]);
  expect(stderr).toBe("");
  for (const expected of [
    "breakpoint 1: polynomial, block (1, 8, 0), thread (5, 0, 0)",
    /^View +out += \{data = 0x\w+ <out>, rows = 9, cols = 70, stride = 72\}$/m,
    /^int +r += 8\b/m,
    "options.coefficients = {0.5, -1.25, 2, 0.75, -0.375}",
    /&in.data\[2\] = 0x\w+ <in\+8>/,
    /^4 +4,0,0 +ready +\d+ +68 +8$/m,
    /#0 +polynomial\(in = .*extra = 3.*kernel.cu:21/,
  ])
    expect(stdout).toMatch(expected);
});

it("goes to a later block and back to a finished one, and moves a breakpoint to the next line with code", () => {
  const print = "print blockIdx.x * 1000 + tid";
  const commands = ["break 3", "delete", "break 7", "continue", "goto block 3 thread 200", print];
  commands.push("goto block 1 thread 2", print, "quit");
  const { stdout, stderr } = withVariables("warp-reduce-last-warp", commands);
  expect(stderr).toBe("");
  expect(stdout).toContain("breakpoint 1: line 4 (line 3 has no code)");
  expect(stdout).toMatch(/tid = 3200\nthat thread has gone ahead[\s\S]*kernel.cu:7 [\s\S]*tid = 1002\n/);
});

it("refuses a condition that it cannot test, and sets no breakpoint", () => {
  const commands = ["break 4 if col == 99", "break 4 if i = 3", "break 4 when i == 3", "breakpoints", "quit"];
  const { stdout, stderr } = withVariables("basic-vector-add", commands);
  expect(stderr.trim().split("\n")).toEqual([
    "error: there is no variable col at this point of vector_add",
    expect.stringContaining("to compare, write =="),
    expect.stringContaining('not "when"'),
  ]);
  expect(stdout).toMatch(/^none$/m);
  expect(debug("buggy/race-shared-reduction", ["break 9 if t == 3", "quit"]).stderr).toContain("compile it with -G");
});

it("debugs a whole program's kernels, with its input and arguments", { timeout: 600_000 }, () => {
  const input = `${program}.txt`;
  writeFileSync(input, "5");
  onTestFinished(() => rmSync(input));
  const commands = ["break 12 if blockIdx.y == 1 && threadIdx.x == 35", "break add", "continue", "locals"];
  commands.push("goto block 0,0", "delete 1", "continue");
  const args = [program, "debug", "e2e/emulator/debugged.cu", "--input", input, "--", "total"];
  const { stdout, status } = spawnSync(process.execPath, args, { input: commands.join("\n"), encoding: "utf8" });
  for (const expected of [
    "(line 12 has no code)",
    "breakpoint 1: fill, block (0, 1, 0), thread (35, 0, 0)",
    /^Cell +cell += \{row = 1, col = 35\}$/m,
    /starts again\nstep: fill, block \(0, 0, 0\), thread \(35, 0, 0\)\n.*\n +13\tgrid/,
    "breakpoint 2: add, block (0, 0, 0)",
    "total 501\nthe program has exited with status 0",
  ])
    expect(stdout).toMatch(expected);
  expect(status).toBe(0);
});
