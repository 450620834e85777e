import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runProgram } from "warploom/program";
import { buildCase } from "./support.ts";

const program = await buildCase("system.c");
const run = (args, options = {}) => runProgram(program, { args, context: { device: "emulator" }, ...options });

test("arguments and the environment arrive as they are", async () => {
  const given = await run(["echo", "", "two words", "é"], { name: "./demo", env: { GREETING: "a=b" } });
  expect(given).toMatchObject({ stdout: "[./demo][echo][][two words][é]", stderr: "a=b", status: 0 });
  expect((await run(["echo"])).stderr).toBe("unset");
});

test.each([
  [3, 3],
  [-1, 255],
  [256, 0],
])("exit(%d) gives the status %d", async (value, status) => {
  expect(await run(["exit", `${value}`])).toMatchObject({ status, crash: undefined });
});

test("bytes pass from the input to the output unchanged", async () => {
  const stdin = Uint8Array.from({ length: 70_000 }, (_, index) => (index * 7) % 256);
  const pieces = [];
  await run(["cat"], { stdin, onStdout: (bytes) => pieces.push(bytes) });
  expect(Buffer.concat(pieces).equals(stdin)).toBe(true);
});

test("a prompt shows before the program waits for its answer", async () => {
  let shown = "";
  let isClosed = false;
  async function* user() {
    try {
      yield "";
      yield shown === "A number? " ? "2" : "0";
      for (;;) yield "1\n";
    } finally {
      isClosed = true;
    }
  }
  await run(["ask"], { stdin: user(), onStdout: (bytes) => (shown += Buffer.from(bytes)) });
  expect(shown).toBe("A number? Twice that is 42.\n");
  await expect.poll(() => isClosed).toBe(true);
});

test("the clocks tell the time, and a sleep lasts", async () => {
  const before = Math.floor(Date.now() / 1000) - 1;
  const [time, timeOfDay, slept, ticksRise] = JSON.parse((await run(["clocks"])).stdout);
  for (const each of [time, timeOfDay]) expect(each >= before && each <= Date.now() / 1000 + 1).toBe(true);
  expect(slept).toBeGreaterThan(0.049);
  expect(ticksRise).toBe(1);
});

const EDITED = "13 bytes, old.txt is gone\nemptied\n";

describe("with files", () => {
  test("a program changes them in memory, and the result has what it wrote", async () => {
    const { stdout, files } = await run(["edit"], { files: { "in/rest.txt": " three", "old.txt": "", kept: "" } });
    expect(stdout).toBe(EDITED);
    expect(files).toEqual({ "out/final": new TextEncoder().encode("one TWO three") });
  });

  test("it sees no others", async () => {
    expect((await run(["cat", "package.json"], { files: {} })).stdout).toBe("No such file or directory\n");
  });
});

describe("on the disk", () => {
  /** Makes `work` the working directory, beside `work-other`. Returns a function that names their files. */
  function enterFolders() {
    const [home, root] = [process.cwd(), mkdtempSync(join(tmpdir(), "warploom-files-"))];
    const at = (path) => join(root, path);
    for (const folder of ["work/in", "work-other"]) mkdirSync(at(folder), { recursive: true });
    writeFileSync(at("work-other/data"), "beyond");
    process.chdir(at("work"));
    onTestFinished(() => {
      process.chdir(home);
      rmSync(root, { recursive: true });
    });
    return at;
  }

  test("a program changes the working directory's files", async () => {
    enterFolders();
    writeFileSync("in/rest.txt", " three");
    writeFileSync("old.txt", "");
    expect((await run(["edit"])).stdout).toBe(EDITED);
    expect(readFileSync("out/final", "utf8")).toBe("one TWO three");
  });

  test("it uses another folder only if that is named", async () => {
    const at = enterFolders();
    symlinkSync(at("work-other"), "link");
    for (const path of ["../work-other/data", at("work-other/data"), "link/data"]) {
      const refused = await run(["cat", path]);
      expect(refused.stdout).toBe("Permission denied\n");
      expect(refused.stderr).toMatch(/may not use .*data; allow it with --dir .*work-other/);
      expect((await run(["cat", path], { folders: ["../work-other"] })).stdout).toBe("beyond");
    }
  });

  test("it makes no file there through a link that leads to nothing", async () => {
    const at = enterFolders();
    symlinkSync(at("work-other/new"), "link");
    expect((await run(["save", "link"], { stdin: "text" })).stdout).toBe("Permission denied\n");
    expect(existsSync(at("work-other/new"))).toBe(false);
  });
});
