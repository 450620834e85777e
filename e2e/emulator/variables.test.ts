import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { createContext } from "warploom";
import { Debugger } from "warploom/emulator";
import { parseLaunchFile, prepareLaunchFile } from "warploom/launch";
import { decodeElements } from "../../src/launch/elements.ts";
import { compileCase } from "../support/builtin.ts";
import { models } from "./variable-models.ts";

const compilers = {
  "nvcc -G": (folder) => readFile(`${folder}/nvcc-debug.ptx`),
  "the built-in compiler": (folder) => compileCase({ folder }, ["-G"]),
};

function shown(thread, expression) {
  if (expression.startsWith("type of ")) return thread.evaluate(expression.slice("type of ".length)).type;
  const { value, text } = thread.evaluate(expression);
  return value ?? text;
}

describe.each(Object.keys(compilers))("with the debug information of %s", { timeout: 600_000 }, (compiler) => {
  it.each(Object.keys(models))("the variables of %s equal its model's", async (name) => {
    const folder = `e2e/corpus/programs/${name}`;
    const file = parseLaunchFile(await readFile(`${folder}/case.json`), "case.json");
    const launch = { ...file.launches[0], repeat: 1 };
    const session = new Debugger();
    using context = await createContext({ device: "emulator", emulator: { debugger: session } });
    const module = await context.loadModule({ ptx: await compilers[compiler](folder), file: "kernel.ptx" });
    using prepared = await prepareLaunchFile(context, { ...file, launches: [launch] }, { module });
    const inputs = {};
    for (const [buffer, { type }] of Object.entries(file.buffers))
      inputs[buffer] = [...decodeElements(type, await prepared.read(buffer))];

    const followed = models[name].threads.map(([blockX, tid, blockY = 0]) => {
      const expected = [];
      models[name].run({
        ...{ tid, blockX, blockY, i: blockX * launch.block[0] + tid },
        input: (buffer) => inputs[buffer],
        address: (buffer) => prepared.arrays.get(buffer).address,
        before: (line, values) => expected.push({ line, values }),
      });
      return { block: [blockX, blockY, 0], tid, expected, seen: [] };
    });
    // Every thread gets every line, so a stop that its model does not make is noticed too.
    const lines = new Set(followed.flatMap(({ expected }) => expected.map(({ line }) => line)));
    for (const line of lines)
      for (const { block, tid } of followed) session.breakAt({ file: "kernel.cu", line }, { block, thread: [tid] });

    prepared.enqueue();
    for (let stop = await session.stopped(); stop; stop = await session.continue()) {
      for (const { block, tid, expected, seen } of followed) {
        const thread = stop.threadAt([tid]);
        const isThere = thread.warp === stop.thread.warp && (stop.active >>> thread.lane) & 1;
        if (!isThere || `${block}` !== `${thread.id.block}`) continue;
        const { line } = stop.place.source;
        const wanted = expected[seen.length]?.line === line ? Object.keys(expected[seen.length].values) : [];
        seen.push({ line, values: Object.fromEntries(wanted.map((each) => [each, shown(thread, each)])) });
      }
    }
    await context.queue.finish();
    for (const { seen, expected } of followed) expect(seen).toEqual(expected);
  });
});
