import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runProgram } from "warploom/program";
import { build, filesIn } from "./support.ts";

const root = "e2e/whole-programs";
const names = readdirSync(root).filter((name) => existsSync(`${root}/${name}/program.json`));

describe.each(names)("%s prints what it should", (name) => {
  const folder = `${root}/${name}`;
  const read = (file) => JSON.parse(readFileSync(`${folder}/${file}`, "utf8"));
  const { sources, flags, args, stdin } = read("program.json");
  let built: Promise<Uint8Array> | undefined;

  test.each(["emulator", "webgpu"] as const)(
    "on %s",
    async (device) => {
      built ??= build(folder, sources, flags);
      const result = await runProgram(await built, { context: { device }, args, stdin, files: filesIn(folder) });
      expect({ stdout: result.stdout, status: result.status }, result.stderr).toEqual(read("expected.json"));
    },
    300_000,
  );
});
