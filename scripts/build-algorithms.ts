// Compiles the kernels of `warploom/algorithms` with the built-in compiler: those named, or else all that are stale.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compileCuda } from "../src/toolchain/compile.ts";
import { isStale, KERNELS, kernelFiles, stampOf } from "./algorithm-kernels.ts";
import { projectRoot } from "./entry-points.ts";

/** Pages download this text, so it has no line information, comments or indentation. */
function compact(ptx: string): string {
  const lines = ptx.split("\n").map((line) =>
    line
      .replace(/\/\/.*/, "")
      .trim()
      .replace(/\s+/g, " "),
  );
  const code = lines.filter((line) => line && !/^\.(loc|file)\b/.test(line)).join("\n");
  // The mangled names of shared variables spell out their kernels' template arguments.
  const names = [...new Set(code.match(/\b_ZZ\w+/g))];
  return code.replace(/\n\.section[\s\S]*/, "").replace(/\b_ZZ\w+/g, (name) => `shared${names.indexOf(name)}`);
}

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : kernelFiles().filter(isStale)) {
  const { ptx, warnings } = await compileCuda(join(projectRoot, KERNELS, `${name}.cu`), { compiler: "builtin" });
  const text = `${stampOf(name)}${compact(ptx)}\n`;
  await writeFile(join(projectRoot, KERNELS, `${name}.ptx`), text);
  console.log(`${warnings}${name}.ptx: ${Math.round(text.length / 1000)} kB`);
}
