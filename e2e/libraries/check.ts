/** Builds each program of this folder, and compares what it prints with what it prints with NVIDIA's libraries. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { Command, Option } from "commander";
import { runProgram } from "../../src/program/index.ts";
import { buildProgram } from "../../src/toolchain/compile.ts";

const FOLDER = "e2e/libraries";

const command = new Command("npm run test:libraries --")
  .description("Checks Thrust and cuRAND against what NVIDIA's printed.")
  .argument("[names...]", "parts of the programs' names")
  .addOption(new Option("--device <device>").choices(["emulator", "webgpu"]).default("emulator"))
  .option("--cccl <folders...>", "include folders of NVIDIA's CCCL, to use in place of Warploom's Thrust")
  .parse();
const { device, cccl = [] } = command.opts<{ device: "emulator" | "webgpu"; cccl?: string[] }>();

const isWanted = (file: string): boolean =>
  command.args.length === 0 || command.args.some((part) => file.includes(part));
const sources = readdirSync(FOLDER).filter((file) => file.endsWith(".cu") && isWanted(file));
assert(sources.length > 0, "no program has such a name");

for (const source of sources) {
  const { program } = await buildProgram([`${FOLDER}/${source}`], { flags: cccl.map((folder) => `-I${folder}`) });
  const { status, stdout, stderr } = await runProgram(program, { context: { device } });
  assert.equal(status, 0, `${source} failed:\n${stderr}`);
  assert.equal(stdout, readFileSync(`${FOLDER}/${source.replace(/cu$/, "txt")}`, "utf8"));
  console.log(`${source} agrees`);
}
process.exit();
